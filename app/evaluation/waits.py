"""How often a user waits for the model. Calls that are made at the same time are one wait."""

from collections.abc import Iterable, Sequence

from executors.record import Event

_ROUNDING = 0.001  # seconds by which a call may seem to start before the one that it followed has ended


def longest_chain(calls: Iterable[tuple[float, float]]) -> int:
    """Of calls, each given by its start and end, in which each starts after the one before has ended."""
    count, free = 0, float("-inf")
    for start, end in sorted(calls, key=lambda call: call[1]):
        if start >= free - _ROUNDING:
            count, free = count + 1, end
    return count


def waits(trace: Sequence[Event]) -> int:
    calls = [(event.started.timestamp(), event.seconds) for event in trace if event.kind == "agent"]
    return longest_chain((start, start + seconds) for start, seconds in calls)


def waits_to_answer(trace: Sequence[Event]) -> int:
    """Until the first answer showed, which no other attempt's call holds up. With no early one, until the end."""
    for place, event in enumerate(trace):
        if event.kind == "executor" and "answer" in event.output:
            return waits([earlier for earlier in trace[:place] if earlier.attempt == event.attempt])
    return waits(trace)
