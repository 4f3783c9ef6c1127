"""The main process's side of the sandbox: start the fork server, hand it jobs and watch their budgets."""

import asyncio
import contextlib
import os
import signal
import site
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from noto_cjk_sans_jp_regular import FONT_PATH

from workbench.errors import SettingsError
from workbench.limits import MB
from workbench.messages.message import Message, message
from workbench.sandbox.answering import Answer, answering
from workbench.sandbox.job import Budget, Fault, Job, Outcome

__all__ = ["Answer", "Budget", "Outcome", "Sandbox"]

WATCH_SECONDS = 0.05
BOOT = Path(__file__).with_name("boot.py")

# The server gets these and nothing of ours, so no secret is in its memory. Most keep libraries from starting threads.
ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "PATH": "/usr/bin:/bin",
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "GOMP_SPINCOUNT": "10000",  # a training's threads would spin 30 times as long, and crawl beside any other work
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # a child's memory is all new; in large pages it comes a fifth sooner
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
    "JOBLIB_MULTIPROCESSING": "0",
    "MPLBACKEND": "Agg",
}
INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONPATH", "PYTHONUSERBASE", "TZ")


class Sandbox:
    """Runs functions in confined children of one warm fork server.

    `preload` names the modules that the server imports, or as `module:function` the functions that it calls, before
    it forks. `python` is the interpreter of another environment, where the server is not to use ours.
    """

    def __init__(self, preload: Sequence[str], confined: bool = True, python: str | None = None) -> None:
        self.confined = confined
        self._preload = preload
        self.python = python
        self._server: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def start(self) -> socket.socket:
        """Start the server unless it runs, without waiting for its imports."""
        if sys.platform != "linux":
            raise SettingsError("sandbox-unavailable", cause=sys.platform)
        if self._server and self._server[0].poll() is None:
            return self._server[1]
        self.close()
        control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        mode = "confined" if self.confined else "unconfined"
        boot = [str(BOOT), sys.implementation.cache_tag, os.pathsep.join(site.getsitepackages())]
        with theirs:
            process = subprocess.Popen(
                [self.python or sys.executable, "-P", *boot, str(theirs.fileno()), mode, *self._preload],
                env={
                    **ENVIRONMENT,
                    **{k: os.environ[k] for k in INHERITED if k in os.environ},
                    "DSSTAR_FONT": str(FONT_PATH),
                },
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the main process
                cwd="/",
            )
        self._server = process, control
        return control

    def close(self) -> None:
        if self._server:
            process, control = self._server
            control.close()
            process.kill()
            process.wait()
            self._server = None

    async def call(
        self,
        target: str,
        payload: Any,
        *,
        reads: Sequence[Path],
        folder: Path,
        budget: Budget,
        answer: Answer | None = None,
    ) -> Outcome:
        """Call `module:function` with `payload` in a child that may read `reads` and write `folder`.

        `answer` replies to what the child asks by `channel.ask`. What it raises ends the child, and is raised here.
        The child has ended when this returns. Cancelling the call kills it.
        """
        job = Job(target, payload, [os.path.abspath(path) for path in reads], os.path.abspath(folder), budget)
        control = self.start()
        link, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        channel, their_channel = socket.socketpair()
        with link, channel, _memory_file() as request, _memory_file() as returned, _memory_file() as printed:
            os.write(request, msgspec.json.encode(job))
            with theirs, their_channel, contextlib.suppress(ConnectionError):  # the server is gone; the watch says so
                asking = [their_channel.fileno()] if answer else []
                socket.send_fds(control, [b"j"], [theirs.fileno(), request, returned, printed, *asking])
            link.setblocking(False)
            async with answering(channel, answer) as check:
                status, fault = await _watch(link, job, returned, printed, check)
            outcome = Outcome(fault=fault) if fault else _read_outcome(returned, status)
            text = os.pread(printed, min(_size(printed), budget.output_mb * MB), 0).decode(errors="replace")
        outcome.printed = text.replace("\0", "\ufffd")
        outcome.message = outcome.message or _explain(outcome.fault, budget)
        return outcome


@contextlib.contextmanager
def _memory_file() -> Iterator[int]:
    descriptor = os.memfd_create("dsstar")
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _size(descriptor: int) -> int:
    return os.fstat(descriptor).st_size


async def _watch(
    link: socket.socket, job: Job, answer: int, printed: int, check: Callable[[], None]
) -> tuple[int, Fault | None]:
    """Wait for the child's exit status, and stop it at the first limit that it passes."""
    loop = asyncio.get_running_loop()
    greeting = b""
    with contextlib.suppress(ConnectionResetError):
        greeting = await loop.sock_recv(link, 1000)
    if greeting.startswith(b"!"):
        raise SettingsError("sandbox-unavailable", cause=greeting[1:].decode())
    if not greeting:
        raise SettingsError("sandbox-no-server")
    deadline = time.monotonic() + job.budget.seconds
    ended = asyncio.ensure_future(loop.sock_recv(link, 1000))
    fault: Fault | None = None
    try:
        while not fault and not ended.done():
            await asyncio.wait([ended], timeout=WATCH_SECONDS)
            check()
            if _size(printed) > job.budget.output_mb * MB or _size(answer) > job.budget.value_mb * MB:
                fault = "output"
            elif _over_disk(job, None if ended.done() else int(greeting)):
                fault = "disk"
            elif time.monotonic() > deadline and not ended.done():
                fault = "timeout"
        link.shutdown(socket.SHUT_WR)
        return int(await ended or -signal.SIGKILL), fault
    finally:
        loop.remove_reader(link)  # now, while the descriptor is still ours
        ended.cancel()


def _over_disk(job: Job, pid: int | None) -> bool:
    """Whether the folder, with any deleted files that the child holds open, is past its budget."""
    size = count = 0
    folders = [job.folder]
    while folders and count <= job.budget.files:
        try:
            for entry in os.scandir(folders.pop()):
                count += 1
                size += entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # the child has just removed it
        except OSError:
            return True  # too deep or unreadable, so it could hide anything
    with contextlib.suppress(OSError):
        held = [entry.stat() for entry in os.scandir(f"/proc/{pid}/fd")] if pid else []
        size += sum({file.st_ino: file.st_size for file in held if file.st_nlink == 0}.values())
    return size >= job.budget.disk_mb * MB or count > job.budget.files


def _read_outcome(answer: int, status: int) -> Outcome:
    try:
        return msgspec.json.decode(os.pread(answer, _size(answer), 0), type=Outcome)
    except (msgspec.DecodeError, RecursionError):
        if status == -signal.SIGILL:
            said = message("sandbox-illegal-instruction")
        elif status < 0:
            said = message("sandbox-signal", signal=str(signal.strsignal(-status)))
        else:
            said = message("sandbox-exited", status=status)
        return Outcome(fault="crash", message=said)


def _explain(fault: Fault | None, budget: Budget) -> Message | None:
    match fault:
        case "timeout":
            return message("sandbox-timeout", seconds=f"{budget.seconds:g}")
        case "memory":
            return message("sandbox-memory", megabytes=budget.memory_mb)
        case "disk":
            return message("sandbox-disk", megabytes=budget.disk_mb, files=budget.files)
        case "output":
            return message("sandbox-output", printed=budget.output_mb, result=budget.value_mb)
    return None
