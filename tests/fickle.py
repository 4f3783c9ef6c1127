"""A read-only FUSE mount of a flat folder that gives a file a new inode at each look-up, as WSL's /mnt/c does.

Landlock's rules name inodes, so none holds on it. The structures are those of <linux/fuse.h>, protocol 7.31.
"""

import contextlib
import ctypes
import errno
import os
import struct
import subprocess
import sys

LOOKUP, FORGET, GETATTR, OPEN, READ, INIT, OPENDIR, READDIR, BATCH_FORGET = 1, 2, 3, 14, 15, 26, 27, 28, 42
MNT_DETACH = 2


@contextlib.contextmanager
def mounted(source, mount):
    """Gives whether it could be mounted, which takes root and /dev/fuse."""
    mount.mkdir()
    with subprocess.Popen([sys.executable, __file__, source, mount], stdout=subprocess.PIPE) as server:
        try:
            yield server.stdout.readline() == b"mounted\n"
        finally:
            ctypes.CDLL(None).umount2(bytes(mount), MNT_DETACH)
            server.kill()


def _attributes(path):
    info = os.stat(path)
    seconds, nanoseconds = divmod(info.st_mtime_ns, 10**9)
    times = [seconds] * 3 + [nanoseconds] * 3
    return struct.pack("6Q10I", info.st_ino, info.st_size, 0, *times, info.st_mode, 1, 0, 0, 0, 4096, 0)


def _reply(operation, path, body, paths):
    if operation == INIT:
        return struct.pack("4I", 7, 31, 0, 0).ljust(64, b"\0")
    if operation == LOOKUP:
        paths.append(os.path.join(path, body.rstrip(b"\0")))
        return struct.pack("4Q2I", len(paths) - 1, 0, 0, 0, 0, 0) + _attributes(paths[-1])
    if operation == GETATTR:
        return bytes(16) + _attributes(path)
    if operation in (OPEN, OPENDIR):
        return bytes(16)
    _, offset, size = struct.unpack_from("2QI", body.ljust(20))
    if operation == READ:
        with open(path, "rb") as file:
            return os.pread(file.fileno(), size, offset)
    if operation == READDIR:
        entries = [
            struct.pack("2Q2I", 2, number, len(name), 0) + name.ljust(-(-len(name) // 8) * 8, b"\0")
            for number, name in enumerate(sorted(os.listdir(path)), 1)
        ]
        return b"".join(entries[offset:])
    raise OSError(errno.ENOSYS, "")


def _serve(source, mount):
    device, paths = os.open("/dev/fuse", os.O_RDWR), [b"", source]
    options = f"fd={device},rootmode=40000,user_id={os.getuid()},group_id={os.getgid()}".encode()
    if ctypes.CDLL(None).mount(b"fickle", mount, b"fuse", 1, options):
        return
    print("mounted", flush=True)
    while request := os.read(device, 1 << 20):
        _, operation, number, node = struct.unpack_from("2I2Q", request)
        if operation not in (FORGET, BATCH_FORGET):
            try:
                error, reply = 0, _reply(operation, paths[node], request[40:], paths)
            except OSError as failure:
                error, reply = -failure.errno, b""
            os.write(device, struct.pack("IiQ", 16 + len(reply), error, number) + reply)


if __name__ == "__main__":
    with contextlib.suppress(OSError):  # no device, or unmounted
        _serve(*map(os.fsencode, sys.argv[1:]))
