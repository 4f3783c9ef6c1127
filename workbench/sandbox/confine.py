"""Kernel confinement of the calling process: Landlock for files, seccomp for all else, and resource limits.

Nothing here can be undone, so it runs only in a forked child.
"""

import ctypes
import errno
import fcntl
import mimetypes
import mmap
import os
import pkgutil
import resource
import site
import stat
import struct
import sys
import sysconfig
import termios
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from workbench.limits import MB

# Landlock's calls have these numbers on amd64 and arm64 alike. See landlock(7) for the rights.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = 1 << 1, 1 << 2, 1 << 3, 1 << 4, 1 << 5
MAKE_DIR, MAKE_REG, REFER, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
READ = READ_FILE | READ_DIR
WRITE = READ | WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG | REFER | TRUNCATE
ON_FILES = READ_FILE | WRITE_FILE | TRUNCATE
PR_SET_NO_NEW_PRIVS = 38
CLONE_THREAD, MAP_GROWSDOWN = 0x10000, 0x100
OPEN_FILES = 512

SYSTEM_PATHS = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/share/zoneinfo /usr/share/fonts /etc/ld.so.cache /etc/localtime
    /dev/urandom /proc/cpuinfo /proc/meminfo /proc/self/cgroup /proc/self/maps /proc/self/statm /proc/self/status
    /sys/devices/system/cpu /sys/fs/cgroup
"""

ALLOWED_CALLS = """
    read readv pread64 preadv write writev pwrite64 pwritev lseek close dup dup2 dup3 sendfile copy_file_range
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync fdatasync fadvise64 readahead umask
    brk munmap mremap mprotect madvise msync mincore membarrier
    futex set_robust_list rseq sched_yield sched_getaffinity getcpu nanosleep clock_nanosleep restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack exit exit_group
    poll ppoll select pselect6 pipe pipe2 eventfd2 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    clock_gettime clock_getres gettimeofday time times getrandom getrusage getrlimit sysinfo uname
    getpid getppid gettid getuid geteuid getgid getegid
"""

# Landlock does not cover these, and libraries call them on their own files: they succeed and do nothing.
IGNORED_CALLS = "utime utimes utimensat futimesat chmod fchmod fchmodat flock"


class Confinement:
    """The rules, prepared once in the fork server and applied in each child."""

    def __init__(self) -> None:
        """Raises `OSError` or `RuntimeError` where this machine cannot confine."""
        self._libc = ctypes.CDLL(None, use_errno=True)
        abi = self._landlock(CREATE_RULESET, None, 0, 1)
        self._handled = (1 << {1: 13, 2: 14}.get(abi, 15)) - 1
        self._filter = _call_filter()
        self._installation = _installation()

    def apply(self, reads: Iterable[str], folder: str) -> None:
        """From now on this process reads only `reads` and the installation, and writes only `folder`."""
        ruleset = self._landlock(CREATE_RULESET, struct.pack("Q", self._handled), 8, 0)
        for path in (*self._installation, *reads):
            self._allow(ruleset, path, READ)
        self._allow(ruleset, os.devnull, ON_FILES)
        self._allow(ruleset, folder, WRITE)
        self._libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        self._landlock(RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)
        self._filter.load()

    def _allow(self, ruleset: int, path: str, rights: int) -> None:
        try:
            target = os.open(path, os.O_PATH)
        except (FileNotFoundError, PermissionError):
            return
        if not stat.S_ISDIR(os.fstat(target).st_mode):
            rights &= ON_FILES
        self._landlock(ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & self._handled, target), 0)
        os.close(target)

    def _landlock(self, *arguments: int | bytes | None) -> int:
        result: int = self._libc.syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
        if result < 0:
            raise OSError(f"Landlock: {os.strerror(ctypes.get_errno())}")
        return result


def has_landlock() -> bool:
    return bool(ctypes.CDLL(None).syscall(ctypes.c_long(CREATE_RULESET), None, ctypes.c_long(0), ctypes.c_long(1)) > 0)


def opens(path: str) -> bool:
    """A job: whether the rule for `path` holds on its mount."""
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
    except PermissionError:
        return False
    return True


def call_filtered(job: tuple[str, Any]) -> Any:
    """A job that runs another with seccomp alone: in a session of Azure's, whose kernel may lack Landlock."""
    target, payload = job
    _call_filter().load()
    return pkgutil.resolve_name(target)(payload)


def limit_resources(memory_mb: int, disk_mb: int) -> None:
    """Cap private memory, on top of what the fork server already holds, and the size of each file."""
    held = int(Path("/proc/self/statm").read_text().split()[5]) * mmap.PAGESIZE
    for kind, most in (
        (resource.RLIMIT_DATA, held + memory_mb * MB),  # thread stacks count too, which bounds threads
        (resource.RLIMIT_FSIZE, disk_mb * MB),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (most if hard == resource.RLIM_INFINITY else min(most, hard),) * 2)


def _installation() -> list[str]:
    """Python's libraries, not its prefix: an environment or a checkout may hold the user's `.env`."""
    paths = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    paths += [folder for folder in sys.path if folder.endswith("site-packages")]
    # conda keeps native libraries, and their data such as map projections, beside Python.
    paths += [
        f"{sys.base_prefix}/{name}" for name in ("lib", "share/zoneinfo", "share/proj", "share/gdal", "share/RDKit")
    ]
    paths += [str(Path(__file__).parents[1]), os.environ.get("DSSTAR_FONT", "")]
    return [*paths, *SYSTEM_PATHS.split(), *map(str, mimetypes.knownfiles)]


def _call_filter() -> Any:
    """An allow-list with no sockets, no new processes, no signals to others and no unaccounted memory."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(call: str, argument: int, mask: int, *values: int) -> None:
        for value in values:
            rules.add_rule(seccomp.ALLOW, call, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value))

    for call in ALLOWED_CALLS.split():
        rules.add_rule(seccomp.ALLOW, call)
    for call in IGNORED_CALLS.split():
        rules.add_rule(seccomp.ERRNO(0), call)
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be filtered; libc then uses clone
    rules.add_rule(seccomp.ERRNO(errno.ENOTSUP), "listxattr")  # shutil.copy2 expects this answer
    allow("clone", 0, CLONE_THREAD, CLONE_THREAD)
    for call, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file that is opened only for reading be truncated.
        allow(call, flags, os.O_TRUNC, 0)
        allow(call, flags, os.O_ACCMODE, os.O_WRONLY, os.O_RDWR)
    # Shared anonymous and growing mappings escape RLIMIT_DATA.
    kinds = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS | MAP_GROWSDOWN
    allow("mmap", 3, kinds, 0, mmap.MAP_SHARED, mmap.MAP_ANONYMOUS)
    whole = 0xFFFFFFFF
    allow("fcntl", 1, whole, fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL)
    allow("fcntl", 1, whole, fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW)
    allow("ioctl", 1, whole, termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO)
    rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # reading limits only
    return rules
