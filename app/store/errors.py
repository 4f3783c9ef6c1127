"""Why the service turns a request down. Each is one HTTP status."""

from workbench.errors import DSStarError, InputError


class NotFound(InputError):
    """There is no such thing, or it is another owner's."""

    def __init__(self, what: str, listing: str) -> None:
        super().__init__(f"There is no such {what}. {listing} lists yours.")


class Conflict(InputError):
    """The thing is not in a state that allows this."""


class TooLarge(InputError):
    """A request is past a limit on size."""


class Busy(DSStarError):
    """The queue is full."""


class Unavailable(DSStarError):
    """The service cannot do it now; the same request may succeed later."""


class DiskFull(Unavailable):
    def __init__(self) -> None:
        super().__init__("The server's disk is full. Try again when its operator has freed some space.")
