"""The host's end of a child's channel."""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Awaitable, Callable

from workbench.sandbox.channel import LENGTH, MOST_REQUEST_BYTES

Answer = Callable[[bytes], Awaitable[bytes | memoryview]]


@contextlib.asynccontextmanager
async def answering(channel: socket.socket, answer: Answer | None) -> AsyncIterator[Callable[[], None]]:
    """Replies meanwhile, and cancels an unfinished reply at the end. Gives a function that raises what `answer` did."""
    if answer is None:
        yield lambda: None
        return
    channel.setblocking(False)
    serving = asyncio.create_task(_serve(channel, answer))
    try:
        yield lambda: serving.result() if serving.done() else None
    finally:
        serving.cancel()
        await asyncio.gather(serving, return_exceptions=True)


async def _serve(channel: socket.socket, answer: Answer) -> None:
    loop = asyncio.get_running_loop()
    with contextlib.suppress(ConnectionError):  # the child has ended
        while (length := LENGTH.unpack(await _read(channel, LENGTH.size))[0]) <= MOST_REQUEST_BYTES:
            reply = await answer(await _read(channel, length))
            await loop.sock_sendall(channel, LENGTH.pack(len(reply)))
            await loop.sock_sendall(channel, reply)
        channel.shutdown(socket.SHUT_RDWR)


async def _read(channel: socket.socket, length: int) -> bytes:
    received = bytearray()
    while len(received) < length:
        if not (piece := await asyncio.get_running_loop().sock_recv(channel, length - len(received))):
            raise ConnectionResetError
        received += piece
    return bytes(received)
