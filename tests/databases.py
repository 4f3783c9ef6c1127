"""A real MariaDB on loopback, and a small shop in it or in PostgreSQL."""

import os
import shutil
import subprocess
import tempfile
import uuid

import psycopg
import pymysql

from tests.servers import free_port, require, until

PASSWORD = "s3cr@t/pa:ss"
SHOP = """
CREATE TABLE customers (id int PRIMARY KEY, name varchar(40), email varchar(60), region varchar(10));
CREATE TABLE orders (
    id int PRIMARY KEY, customer_id int, total numeric(8, 2), status varchar(12), placed date,
    FOREIGN KEY (customer_id) REFERENCES customers (id)
);
CREATE TABLE items (order_id int, product varchar(10), units int);
CREATE VIEW paid AS SELECT id, total FROM orders WHERE status = 'paid';
INSERT INTO customers VALUES (1, 'Ann O''Hara', 'ann@example.org', 'East'), (2, 'Bo', 'bo@example.org', 'West');
INSERT INTO orders VALUES
    (1, 1, 10.50, 'paid', '2024-01-05'), (2, 1, 20.00, 'paid', '2024-02-06'), (3, 2, 5.25, 'cancelled', '2024-02-07');
INSERT INTO items VALUES (1, 'Pen', 1), (1, 'Ink', 2), (2, 'Pen', 3), (3, 'Pad', 4)
"""


class Shop:
    """A new database. `url` is its owner's login, and `run` changes it from outside."""

    def __init__(self, url, connection):
        self.url, self.name, self.connection = url, url.rpartition("/")[2], connection
        self.is_postgres = url.startswith("postgres")
        self.run(*SHOP.split(";"))

    @classmethod
    def in_postgres(cls, cluster):
        url = cluster.new_database()
        return cls(url, psycopg.connect(url, autocommit=True))

    def run(self, *statements):
        """The rows of the last."""
        with self.connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
            return list(cursor.fetchall()) if cursor.description else None

    def login(self, *tables):
        """The address of a new login that may read these tables, with its password pasted as it is."""
        user = f"guest_{uuid.uuid4().hex[:8]}"
        if self.is_postgres:
            self.run(f"CREATE USER {user} PASSWORD '{PASSWORD}' IN ROLE guests")
        else:
            self.run(f"CREATE USER {user} IDENTIFIED BY '{PASSWORD}'")
        self.run(*(f"GRANT SELECT ON {table} TO {user}" for table in tables), "SELECT 1")
        return f"{self.url.partition('://')[0]}://{user}:{PASSWORD}@{self.url.rpartition('@')[2]}"

    def running(self, words):
        """How many other sessions are at work on a statement with these words."""
        if self.is_postgres:
            texts = self.run("SELECT query FROM pg_stat_activity WHERE state = 'active' AND leader_pid IS NULL")
        else:
            texts = self.run("SELECT info FROM information_schema.processlist")
        return sum(words in (text or "") for (text,) in texts)


def ask_guests_for_passwords(cluster):
    rules = f"{cluster.folder}/pg_hba.conf"
    with open(rules, "w") as file:
        file.write("host all +guests 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n")
    with psycopg.connect(cluster.new_database(), autocommit=True) as connection:
        connection.execute("CREATE ROLE guests")
        connection.execute("SELECT pg_reload_conf()")


class MariaDb:
    def __init__(self):
        server = shutil.which("mariadbd", path=f"{os.environ['PATH']}:/usr/sbin")
        require(server, "MariaDB's server (Debian: mariadb-server)")
        self.folder, self.port = tempfile.mkdtemp(prefix="dsstar-mariadb-"), free_port()
        options = ["--no-defaults", f"--datadir={self.folder}", "--innodb-log-file-size=8M"]
        options += ["--innodb-flush-log-at-trx-commit=0", *(["--user=root"] if os.geteuid() == 0 else [])]
        install = ["mariadb-install-db", *options, "--auth-root-authentication-method=normal", "--skip-test-db"]
        subprocess.run(install, check=True, capture_output=True)
        listening = ["--bind-address=127.0.0.1", f"--port={self.port}", f"--socket={self.folder}/socket"]
        command = [server, *options, *listening, "--character-set-server=utf8mb4"]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        until(self._connection).close()

    def _connection(self):
        assert self._process.poll() is None
        try:
            return pymysql.connect(host="127.0.0.1", port=self.port, user="root", autocommit=True)
        except pymysql.OperationalError:
            return None

    def new_shop(self):
        name, connection = f"test_{uuid.uuid4().hex}", self._connection()
        connection.query(f"CREATE DATABASE {name}")
        connection.select_db(name)
        return Shop(f"mysql://root@127.0.0.1:{self.port}/{name}", connection)

    def close(self):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self.folder)
