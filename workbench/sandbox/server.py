"""The fork server: it imports the libraries once, then forks one confined child for each job.

It never reads a job, so no child inherits another's data. It starts no thread, since a child would hang on that
thread's locks. Each request is descriptors: a link to the client, the job, the outcome, the printed text, and a channel
if the child may ask the host. On the link it sends the child's process ID, then its exit status. A link that closes
kills the child.
"""

import contextlib
import ctypes
import gc
import importlib
import os
import pkgutil
import selectors
import signal
import socket
import sys
from typing import NoReturn

import msgspec

from workbench.errors import DSStarError
from workbench.messages.message import verbatim
from workbench.sandbox.channel import CHANNEL_FD
from workbench.sandbox.confine import Confinement, limit_resources
from workbench.sandbox.job import Job, Outcome
from workbench.text.cleaning import clean

PR_SET_PDEATHSIG = 1
OUTCOME_FD = 3


def serve(control: socket.socket, confined: bool, preload: list[str]) -> None:
    """Serve until the client goes away; the children end with this process."""
    confinement, refusal = None, b""
    try:
        confinement = Confinement() if confined else None
    except (OSError, RuntimeError) as error:
        refusal = f"!{error}".encode()
    for name in preload:
        loaded = pkgutil.resolve_name(name) if ":" in name else importlib.import_module(name)
        if callable(loaded):
            loaded()
    gc.freeze()  # a collection in a child would copy every page that it visits

    selector = selectors.PollSelector()
    selector.register(control, selectors.EVENT_READ)
    while True:
        key, _ = selector.select()[0]
        if key.fileobj is control:
            request, descriptors, _, _ = socket.recv_fds(control, 1, 5)
            if not request:
                return
            link = socket.socket(fileno=descriptors[0])
            if refusal:
                _tell(link, refusal)
                link.close()
            else:
                pid = os.fork() or _child(confinement, *descriptors[1:])
                _tell(link, b"%d" % pid)
                selector.register(link, selectors.EVENT_READ, (pid, link))
                selector.register(os.pidfd_open(pid), selectors.EVENT_READ, (pid, link))
            for descriptor in descriptors[1:]:
                os.close(descriptor)
            continue
        pid, link = key.data
        selector.unregister(key.fileobj)
        if key.fileobj is link:
            os.kill(pid, signal.SIGKILL)
        else:
            os.close(key.fd)
            _tell(link, b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
            if link in selector.get_map():
                selector.unregister(link)
            link.close()


def _tell(link: socket.socket, message: bytes) -> None:
    with contextlib.suppress(ConnectionError):  # the client has cancelled
        link.send(message)


def _child(
    confinement: Confinement | None, job_fd: int, outcome_fd: int, printed_fd: int, channel_fd: int | None = None
) -> NoReturn:
    status = 1
    try:
        gc.freeze()  # the server's sockets must never be finalised here: their numbers are about to be reused
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        job = msgspec.json.decode(os.pread(job_fd, os.fstat(job_fd).st_size, 0), type=Job)
        os.dup2(printed_fd, 1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.dup2(outcome_fd, OUTCOME_FD)
        last = OUTCOME_FD if channel_fd is None else os.dup2(channel_fd, CHANNEL_FD)
        os.closerange(last + 1, os.sysconf("SC_OPEN_MAX"))
        os.chdir(job.folder)
        os.environ.update(HOME=job.folder, TMPDIR=job.folder)
        limit_resources(job.budget.memory_mb, job.budget.disk_mb)
        if confinement:
            confinement.apply(job.reads, job.folder)
        outcome = _attempt(job)
        with contextlib.suppress(OSError, ValueError):  # the job may have closed it
            sys.stdout.flush()
        with open(OUTCOME_FD, "wb") as stream:
            stream.write(outcome)
        status = 0
    finally:
        os._exit(status)


def _attempt(job: Job) -> bytes:
    try:
        return msgspec.json.encode(Outcome(pkgutil.resolve_name(job.target)(job.payload)))
    except MemoryError:
        outcome = Outcome(fault="memory")
    except DSStarError as error:
        outcome = Outcome(fault="error", message=error.message)
    except Exception as error:
        outcome = Outcome(fault="error", message=verbatim(clean(f"{type(error).__name__}: {error}"[:2_000])))
    return msgspec.json.encode(outcome)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2] == "confined", sys.argv[3:])
    os._exit(0)
