"""The mask of a run, from the settings and the marks on columns."""

import functools
import os
import re
import secrets
from collections.abc import Sequence
from pathlib import Path

import prompts
from app.settings import Settings, listed
from app.store.home import make_home
from workbench.privacy.mask import Mask
from workbench.privacy.policy import Policy, kinds_named
from workbench.runner.workspace import Workspace

_KEY_BYTES = 32


def mask_for(
    settings: Settings, workspace: Workspace, hide: Sequence[str] = (), show: Sequence[str] = (), typed: str = ""
) -> Mask | None:
    """None where nothing is to be hidden, as with the embedded model."""
    policy = Policy(
        kinds_named(settings.dsstar_mask),
        hide=(*listed(settings.dsstar_hide_columns), *hide),
        show=(*listed(settings.dsstar_show_columns), *show),
        expected=tuple(hide),
    )
    if not (settings.azure_openai_model or settings.openai_model) or not (policy.kinds or policy.hide):
        return None
    return Mask(workspace, policy, _key(settings), _our_words(), typed)


@functools.cache
def _our_words() -> frozenset[str]:
    """Those of the templates that a hosted model is sent."""
    templates = Path(prompts.__file__).with_name("templates").rglob("*.j2")
    texts = [path.read_text("utf-8") for path in templates if path.parent.name != "small"]
    return frozenset(re.findall(r"[a-z]+", " ".join(texts).lower()))


def _key(settings: Settings) -> bytes:
    """Made on first use. Where two processes add one at once, both read the first."""
    path = make_home(settings) / "mask.key"
    with open(path, "a+b", buffering=0, opener=functools.partial(os.open, mode=0o600)) as file:
        if not file.tell():
            file.write(secrets.token_bytes(_KEY_BYTES))
        file.seek(0)
        return file.read(_KEY_BYTES)
