"""A real PgBouncer in transaction mode, in front of a test's PostgreSQL."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from tests.servers import free_port, require, until

# In turn, so that a client's next transaction is all but sure to meet another connection to the server.
SETTINGS = """
[databases]
* = host=127.0.0.1 port={postgres} user=dsstar
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 5
server_round_robin = 1
"""


class PgBouncer:
    def __init__(self, postgres):
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
        require(program, "PgBouncer (Debian: pgbouncer)")
        self._postgres, self.port = postgres, free_port()
        self._folder = tempfile.TemporaryDirectory(prefix="dsstar-pgbouncer-")
        settings = Path(self._folder.name, "pgbouncer.ini")
        settings.write_text(SETTINGS.format(postgres=postgres.port, port=self.port))
        user = ["--user=postgres"] if os.geteuid() == 0 else []
        self._process = subprocess.Popen([program, "--quiet", *user, settings])
        until(self._listens)

    def _listens(self):
        assert self._process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def new_database(self):
        return self._postgres.new_database().replace(f":{self._postgres.port}/", f":{self.port}/")

    def close(self):
        self._process.kill()
        self._process.wait()
        self._folder.cleanup()
