"""A script's `forecast`."""

from typing import Any

import msgspec
import pandas as pd

from workbench.messages.message import message
from workbench.runtime import figures
from workbench.runtime.hooks import Hooks
from workbench.sandbox.finding import Finding
from workbench.sandbox.script import Forecasted

MOST_TOLD = 3  # forecasts of one script that are drawn and described; a loop may make any number


class Forecasts:
    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks
        self.made: list[Forecasted] = []

    def forecast(self, table: pd.DataFrame, *arguments: Any, chart: bool = True, **options: Any) -> pd.DataFrame:
        """The arguments are those of `workbench.forecasting.tables.forecast`."""
        from workbench.forecasting.tables import forecast

        counts = not self._hooks.paused  # else it is for the other reading of an assumption
        told = counts and len(self.made) < MOST_TOLD
        file = None
        if chart and told:
            figures.prepare()
            file = f"forecast_{len(self.made) + 1}.png" if self.made else "forecast.png"
        found = self._hooks.aside(forecast, table, *arguments, chart=file, **options)
        for doubt in found.account.doubts if counts else []:
            if (finding := Finding("result", doubt, repairable=False)) not in self._hooks.findings:
                self._hooks.findings.append(finding)
        if told:
            self._hooks.step(message("forecast-step", rows=len(table), series=found.figures["series"]))
            told_of = found.figures | {"largest": [panel.as_data() for panel in found.panels]}
            self.made.append(Forecasted(msgspec.json.encode(told_of).decode(), found.account.remarks))
        return found.table
