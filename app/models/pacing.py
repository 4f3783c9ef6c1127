"""When a hosted model is called: within its rate limit, and again after a fault that may pass.

The SDK's own retries give a 429 without Retry-After under four seconds in all, and let each call find the limit alone.
"""

import asyncio
import contextlib
import math
import random
import time

import openai as sdk
from agent_framework import ChatContext, ChatMiddleware
from agent_framework.exceptions import ChatClientException

from executors.agents import Next
from workbench.errors import ModelError
from workbench.limits import Limits

FIRST_PAUSE, FIRST_QUOTA_PAUSE, LONGEST_PAUSE = 0.5, 2, 30  # seconds; each further one is twice as long


class Pacing(ChatMiddleware):
    """One for all of a process's calls, so that when one meets the provider's limit, the others wait too."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._not_before = 0.0

    async def process(self, context: ChatContext, call_next: Next) -> None:
        limits = self._limits
        faults = hangs = refusals = 0
        waited = 0.0
        while True:
            await self._wait_for_turn()
            try:
                async with asyncio.timeout(limits.model_timeout):
                    return await call_next()
            except TimeoutError:
                if (hangs := hangs + 1) > min(1, limits.model_retries):  # a second is more likely a slow model
                    raise ModelError("provider-timeout", seconds=limits.model_timeout) from None
            except ChatClientException as error:
                cause = error.__cause__
                if isinstance(cause, sdk.RateLimitError) and cause.code != "insufficient_quota":
                    pause = _asked_for(cause) or _doubled(FIRST_QUOTA_PAUSE, refusals)
                    refusals, waited = refusals + 1, waited + max(pause, 1)
                    if not limits.model_retries or waited > limits.rate_limit_wait:
                        raise
                    self._not_before = max(self._not_before, time.monotonic() + pause)
                elif _may_pass(cause) and faults < limits.model_retries:
                    await asyncio.sleep(min(_asked_for(cause) or _doubled(FIRST_PAUSE, faults), LONGEST_PAUSE))
                    faults += 1
                else:
                    raise

    async def _wait_for_turn(self) -> None:
        turn = max(self._not_before, now := time.monotonic())
        if self._limits.model_calls_per_minute:
            self._not_before = turn + 60 / self._limits.model_calls_per_minute
        if turn > now:
            await asyncio.sleep(turn - now)


def _may_pass(error: BaseException | None) -> bool:
    if isinstance(error, sdk.APIStatusError):
        return error.status_code in (408, 409) or error.status_code >= 500
    return isinstance(error, sdk.APIConnectionError)


def _asked_for(error: BaseException | None) -> float | None:
    """The seconds that the server asks to wait, if it does."""
    if not isinstance(error, sdk.APIStatusError):
        return None
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with contextlib.suppress(KeyError, ValueError):
            if 0 < (seconds := float(error.response.headers[header]) * unit) < math.inf:
                return seconds
    return None


def _doubled(first: float, times: int) -> float:
    """With some chance in it, so that calls which failed together do not return together."""
    return min(first * 2.0**times, LONGEST_PAUSE) * random.uniform(1, 1.25)
