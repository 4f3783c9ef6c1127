"""Why the service turns a request down. Each is one HTTP status."""

import errno
from datetime import datetime

from workbench.errors import DSStarError, InputError
from workbench.messages.message import Message, message


class Malformed(InputError):
    """A request's body cannot be taken apart."""


class Unauthorized(InputError):
    """The caller has no key, token or session that is valid."""


class Forbidden(InputError):
    """The request comes from a place that may not call, or the caller's role does not allow it."""


class NotFound(InputError):
    """There is no such thing, or it is another owner's."""


class Conflict(InputError):
    """The thing is not in a state that allows this."""


class TooLarge(InputError):
    """A request is past a limit on size."""


class Unsupported(InputError):
    """A request's body is of a type that is not taken."""


class Busy(DSStarError):
    """The queue is full."""


class OverBudget(Busy):
    def __init__(self, said: Message, renewed: datetime) -> None:
        super().__init__(said)
        self.renewed = renewed


class Unavailable(DSStarError):
    """The service cannot do it now; the same request may succeed later."""


class DiskFull(Unavailable):
    def __init__(self) -> None:
        super().__init__(message("service-disk-full"))


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, DiskFull) or (isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT))
