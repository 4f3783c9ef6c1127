"""A script's `forecast`, for a program that runs without dsstar. It carries the very code that made the answer."""

import base64
import json
import zlib
from pathlib import Path

from workbench import forecasting

# Each comes after those that it imports.
MODULES = """estimates options times calendars cleaning seasons smoothing arima young models blending accuracy rows
    history chart tables"""
# In place of the catalogue of messages: a refusal gives its code and its values.
WORDLESS = """\
Message = str
def message(code, **values): return f"{code} {values}"
def sentences(*parts): return " ".join(filter(None, parts))
def listed(items, most): return list(items)[:most]
class InputError(ValueError):
    def __init__(self, code, **values): super().__init__(message(code, **values))
"""
DEFINITION = '''\
def _make_forecast():
    """dsstar's forecasting code, which needs only NumPy and pandas, and matplotlib for its chart."""
    import sys
    import types

    for name, source in json.loads(unpack({packed!r})).items():
        module = sys.modules[name] = types.ModuleType(name)
        exec(source, vars(module))

    def forecast(*arguments, chart=True, **options):
        return module.forecast(*arguments, chart="forecast.png" if chart else None, **options).table

    return forecast


forecast = _make_forecast()'''


def forecast_function() -> str:
    """It calls the program's `unpack`."""
    sources = {"_forecasting": WORDLESS}
    for name in MODULES.split():
        source = Path(forecasting.__file__).with_name(f"{name}.py").read_text("utf-8")
        for module in ("forecasting", "errors", "messages.message"):
            source = source.replace(f"from workbench.{module}", "from _forecasting")
        sources[f"_forecasting.{name}"] = source
    return DEFINITION.format(packed=base64.b64encode(zlib.compress(json.dumps(sources).encode())).decode())
