"""Starts the fork server in any Python. It is run by its path, so that Python needs no copy of dsstar.

Usage: python boot.py VERSION LENT ARGUMENTS…, where LENT are the folders of dsstar's own libraries. A Python of the
same VERSION gets those that it lacks from there.
"""

import importlib.util
import os
import runpy
import sys

if __name__ == "__main__":
    version, lent = sys.argv.pop(1), sys.argv.pop(1).split(os.pathsep)
    if version == sys.implementation.cache_tag:
        sys.path += [folder for folder in lent if folder not in sys.path]
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    spec = importlib.util.spec_from_file_location("workbench", os.path.join(package, "__init__.py"))
    assert spec
    sys.modules["workbench"] = importlib.util.module_from_spec(spec)
    runpy.run_module("workbench.sandbox.server", run_name="__main__")
