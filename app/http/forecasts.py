"""`/v1/forecasts`: a forecast by fixed code. It is a run, which `/v1/runs` has, and which can be saved and pinned."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Response
from pydantic import BeforeValidator, Field

from app.http import calls
from app.http.bodies import documented_body
from app.http.calls import Column
from app.http.submitting import RESPONSES, RunBody, Submission
from executors.forecasts import title
from executors.record import Run
from workbench.forecasting.options import MOST_HORIZON, Every, Gaps, How

router = APIRouter(prefix="/v1/forecasts", tags=["forecasts"])

EXAMPLE = {"time": "date", "target": "amount", "horizon": 3, "every": "month"}
_ONE_OR_MORE = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)


class ForecastRequest(RunBody):
    time: Column = Field(description="The column of dates or periods")
    target: Column = Field(description="The column to forecast")
    horizon: int = Field(ge=1, le=MOST_HORIZON, description="How many periods ahead")
    by: Annotated[list[Column], _ONE_OR_MORE] = Field(
        default=[], max_length=20, description="A series for each value of these columns"
    )
    every: Every | None = Field(default=None, description="The period; by default, as often as the rows come")
    how: How = Field(default="sum", description="How the rows of one period are combined")
    gaps: Gaps | None = Field(default=None, description="What a period with no row is")
    until: Column | None = Field(default=None, description="Leave out the rows after this day, month or year")
    table: Column | None = Field(default=None, description="Which one, where the files hold several")
    language: Literal["en", "ja"] | None = Field(default=None, description="By default the target's")

    def given(self) -> dict[str, Any]:
        asked = self.model_dump(exclude=set(RunBody.model_fields), exclude_none=True)
        return super().given() | {"query": title(asked), "forecast": asked, "memory": False}


@router.post(
    "",
    summary="Make a forecast",
    response_model=Run,
    responses=RESPONSES,
    openapi_extra=documented_body(ForecastRequest, EXAMPLE | {"dataset": calls.EXAMPLE_ID}, EXAMPLE),
)
async def forecast(submission: Annotated[Submission, Depends()]) -> Response:
    """No language model is called. `value` has the rows, and `forecasts` how the back-tests went."""
    return await submission.submit("analysis", ForecastRequest)
