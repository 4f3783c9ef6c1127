"""Each peer's own Python environment."""

import json
import subprocess
import sys

import platformdirs

FOLDER = platformdirs.user_cache_path("dsstar-peers")


def install(folder, packages):
    """The Python of an environment in `folder` with these packages, which is made on first use."""
    python, stamp = folder / "bin" / "python", folder / "installed.json"
    if not stamp.exists() or json.loads(stamp.read_text()) != packages:
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--allow-existing", "--python", "3.11", folder], check=True)
        subprocess.run([*uv, "pip", "install", "--python", python, *packages], check=True)
        stamp.write_text(json.dumps(packages))
    return python
