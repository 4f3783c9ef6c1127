"""What confined code cannot do. Every target is a file, socket or process that the test itself made."""

import asyncio
import os
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from workbench.sandbox.client import Budget, Sandbox

BUDGET = Budget(seconds=20, memory_mb=200, disk_mb=5, files=20, output_mb=1)


@pytest.fixture(scope="module")
def sandbox():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", "very-secret")
        sandbox = Sandbox([])
        sandbox.start()
    yield sandbox
    sandbox.close()


@pytest.fixture
def run(sandbox, tmp_path):
    for name in ("given", "private"):
        (tmp_path / name).write_text(name)
    (tmp_path / "work").mkdir()

    def run(code, budget=BUDGET):
        code = f"import os, socket, mmap, resource, subprocess, fcntl\n{code}"
        code = f"exec({code!r}, {{}})"
        reads, folder = [tmp_path / "given"], tmp_path / "work"
        return asyncio.run(sandbox.call("builtins:exec", code, reads=reads, folder=folder, budget=budget))

    return run


def test_it_reads_its_input_and_writes_its_folder(run, tmp_path):
    outcome = run("os.mkdir('a'); open('a/b', 'w').write(open('../given').read()); print('done')")
    assert (outcome.fault, outcome.printed, (tmp_path / "work/a/b").read_text()) == (None, "done\n", "given")


@pytest.mark.parametrize(
    "code",
    [
        "open('../private').read()",
        "os.listdir('..')",
        "open('../given', 'a')",
        "open('../new', 'w')",
        "os.open('../given', os.O_RDONLY | os.O_TRUNC)",
        "os.truncate('../given', 0)",
        "os.remove('../given')",
        "os.rename('../given', 'mine')",
        "os.link('../private', 'mine')",
        "os.symlink('../private', 'mine')",
        "os.mkfifo('pipe')",
        "open('/proc/OUR_PID/environ').read()",
        f"open({__file__!r}).read()",
        "open(os.path.dirname(os.__file__) + '/planted.py', 'w')",
        "os.fork()",
        "subprocess.run(['true'])",
        "os.execv('/bin/true', ['true'])",
        "os.kill(OUR_PID, 0)",
        "fcntl.fcntl(1, fcntl.F_SETOWN, OUR_PID)",
        "resource.prlimit(0, resource.RLIMIT_DATA, (-1, -1))",
        "mmap.mmap(-1, 10**9)",
        "os.memfd_create('more')",
        "socket.socket(socket.AF_INET, socket.SOCK_DGRAM)",
        "socket.socket(socket.AF_UNIX)",
    ],
)
def test_the_kernel_refuses(run, tmp_path, code):
    assert str(run(code.replace("OUR_PID", str(os.getpid()))).message).startswith("PermissionError")
    assert (tmp_path / "given").read_text() == "given"


def test_it_cannot_reach_a_server_on_loopback(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert str(run(f"socket.socket().connect({server.getsockname()})").message).startswith("PermissionError")


def test_it_cannot_change_a_files_mode_or_times(run, tmp_path):
    before = (tmp_path / "private").stat()
    run("os.chmod('../private', 0o777); os.utime('../private', (0, 0))")
    assert (tmp_path / "private").stat() == before


def test_it_inherits_no_secret_and_no_descriptor(run):
    code = "print(os.environ)\nfor n in range(4, 200):\n try: print('HELD', os.fstat(n))\n except OSError: pass"
    printed = run(code).printed
    assert "TMPDIR" in printed and "very-secret" not in printed and "HELD" not in printed


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("bytearray(10**9)", "memory"),
        ("while True: print('x' * 10_000)", "output"),
        ("open('big', 'w').write('x' * 10**7)", "disk"),
        ("for n in range(10): open(f'f{n}', 'w').write('x' * 10**6)", "disk"),
        ("for n in range(100): open(f'f{n}', 'w')", "disk"),
        ("import tempfile\nk = [tempfile.TemporaryFile() for _ in range(9)]\n"
         "for f in k: f.write(b'x' * 10**6)\nwhile True: pass", "disk"),
        ("import ctypes; ctypes.string_at(0)", "crash"),
    ],
)  # fmt: skip
def test_a_limit_stops_it_and_the_server_goes_on(run, tmp_path, code, fault):
    assert run(code).fault == fault
    for path in (tmp_path / "work").iterdir():
        path.unlink()
    assert run("print(1)").printed == "1\n"


def test_threads_are_bounded(run):
    code = "import threading, time\nwhile True: threading.Thread(target=time.sleep, args=(9,)).start()"
    assert "can't start new thread" in str(run(code).message)


def test_a_timeout_ends_the_process(run):
    code = "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN); print(os.getpid(), flush=True)\nwhile 1: pass"
    outcome = run(code, Budget(0.5, 200, 5, 20))
    assert outcome.fault == "timeout" and not Path(f"/proc/{int(outcome.printed)}").exists()


def test_cancelling_ends_the_process(sandbox, tmp_path):
    async def until(condition):
        async with asyncio.timeout(20):
            while not condition():
                await asyncio.sleep(0.01)

    async def cancel():
        code = "import os; os.mkdir(str(os.getpid()))\nwhile True: pass"
        task = asyncio.create_task(sandbox.call("builtins:exec", code, reads=[], folder=tmp_path, budget=BUDGET))
        await until(lambda: os.listdir(tmp_path))
        process = Path("/proc", os.listdir(tmp_path)[0])
        assert process.exists()
        task.cancel()
        await until(lambda: not process.exists())

    asyncio.run(cancel())


def test_without_landlock_it_refuses_and_says_what_to_do(tmp_path):
    """A seccomp filter makes the kernel look like one that was built without Landlock."""
    program = """
        import asyncio, errno, pathlib, sys, pyseccomp
        from workbench.sandbox.client import Budget, Sandbox
        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
        rules.load()
        call = Sandbox([], sys.argv[1] == "on").call
        print(asyncio.run(call("builtins:abs", -7, reads=[], folder=pathlib.Path(), budget=Budget(9, 99, 9, 9))).value)
    """
    on, off = (
        subprocess.run(
            [sys.executable, "-c", textwrap.dedent(program), mode], cwd=tmp_path, capture_output=True, text=True
        )
        for mode in ("on", "off")
    )
    assert on.stdout == "" and "WSL 2" in on.stderr and "DSSTAR_SANDBOX=off" in on.stderr
    assert off.stdout == "7\n"
