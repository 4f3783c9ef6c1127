"""The module's own functions, which one engine process serves."""

from dsstar.engine import Engine
from dsstar.session import Session

_engine = Engine()
_session = Session(_engine)

ask, ask_async = _session.ask, _session.ask_async
describe, describe_async = _session.describe, _session.describe_async
replay, replay_async = _session.replay, _session.replay_async
report, report_async = _session.report, _session.report_async
train, train_async = _session.train, _session.train_async
predict, predict_async = _session.predict, _session.predict_async
forecast, forecast_async = _session.forecast, _session.forecast_async
as_tool = _session.as_tool
close = _engine.close
