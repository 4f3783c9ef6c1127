"""The engine's packages. Their names are common ones, so they are on the path of dsstar's own processes alone."""

import importlib
import sys
from pathlib import Path

_PACKAGE = Path(__file__).parent
# The wheel carries them inside this package. In a checkout they stand beside it.
FOLDER = _PACKAGE / "_carried" if (_PACKAGE / "_carried").is_dir() else _PACKAGE.parent


def become(module: str) -> int:
    """Make this process one of dsstar's own, and run the `main` of one of the engine's modules."""
    sys.path.insert(0, str(FOLDER))
    status: int = importlib.import_module(module).main()
    return status
