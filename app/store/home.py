"""The home folder, which holds all that is stored."""

from pathlib import Path

from app.settings import Settings
from workbench.errors import SettingsError


def make_home(settings: Settings) -> Path:
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (settings.home / "owners").mkdir(exist_ok=True)
    except OSError as error:
        raise SettingsError("operator-home-unwritable", home=str(settings.home), cause=str(error.strerror)) from error
    return settings.home
