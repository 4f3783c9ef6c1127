"""Why the service turns a request down. Each is one HTTP status."""

import errno

from workbench.errors import DSStarError, InputError
from workbench.messages.message import message


class Malformed(InputError):
    """A request's body cannot be taken apart."""


class Unauthorized(InputError):
    """The caller has no key that is known."""


class Forbidden(InputError):
    """The request comes from a place that may not call."""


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


class Unavailable(DSStarError):
    """The service cannot do it now; the same request may succeed later."""


class DiskFull(Unavailable):
    def __init__(self) -> None:
        super().__init__(message("service-disk-full"))


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, DiskFull) or (isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT))
