"""How a child, which has no network and no credential, asks the host. Each message is its length, then its bytes."""

import struct
import threading

CHANNEL_FD = 4
LENGTH = struct.Struct("!Q")
MOST_REQUEST_BYTES = 4 * 1024 * 1024

_turn = threading.Lock()


def ask(request: bytes) -> bytes:
    """The host's reply. Raises `ValueError` for a request that is too long, and `OSError` if nobody answers."""
    if len(request) > MOST_REQUEST_BYTES:
        raise ValueError(f"The request has {len(request)} bytes, and may have {MOST_REQUEST_BYTES}.")
    with _turn:
        with open(CHANNEL_FD, "wb", closefd=False) as channel:
            channel.write(LENGTH.pack(len(request)) + request)
        with open(CHANNEL_FD, "rb", closefd=False) as channel:
            if not (length := channel.read(LENGTH.size)):
                raise ConnectionError("The host does not answer.")
            return channel.read(LENGTH.unpack(length)[0])
