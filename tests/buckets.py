"""Azurite and moto on loopback. Each has `variables` that sign in to it, so that nothing looks for others."""

import base64
import hmac
import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path
from urllib.parse import quote, urlencode

import httpx2

from tests.servers import free_port, require, until

ROOT = Path(__file__).parents[1]


class Emulator:
    def __init__(self, command, port):
        self.url = f"http://127.0.0.1:{port}"
        self._folder = tempfile.TemporaryDirectory(prefix="dsstar-bucket-")
        self._log = Path(self._folder.name, "log")
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(command, cwd=self._folder.name, stdout=log, stderr=log)
        self.http = httpx2.Client(base_url=self.url, trust_env=False, timeout=60)
        until(self._answers)

    def _answers(self):
        assert self._process.poll() is None, self._log.read_text()
        try:
            return self.http.get("/")
        except httpx2.TransportError:
            return None

    def new(self, **objects):
        """The name of a new bucket, with these objects."""
        name = f"b{uuid.uuid4().hex[:12]}"
        self._create(name)
        for key, content in objects.items():
            self.put(name, key, content)
        return name

    def put(self, bucket, key, content):
        self._send("PUT", bucket, key, content=content, headers={"x-ms-blob-type": "BlockBlob"})

    def delete(self, bucket, key):
        self._send("DELETE", bucket, key)

    def downloads(self, bucket):
        """How many objects the server's own log says that it was asked for."""
        mark = uuid.uuid4().hex
        self.http.get(f"/{mark}")
        log = until(lambda: mark in (text := self._log.read_text()) and text)
        return sum("GET " in line and f"/{bucket}/" in line for line in log.splitlines())

    def close(self):
        self.http.close()
        self._process.kill()
        self._process.wait()
        self._folder.cleanup()


class Azurite(Emulator):
    scheme, account, key = "az", "tester", base64.b64encode(b"the account's key, for tests alone").decode()

    def __init__(self):
        program = shutil.which("azurite-blob", path=f"{ROOT}/node_modules/.bin:{os.environ['PATH']}")
        require(program, "Azurite (npm ci)")
        port = free_port()
        options = f"--blobHost 127.0.0.1 --blobPort {port} --inMemoryPersistence --skipApiVersionCheck"
        accounts = f"AZURITE_ACCOUNTS={self.account}:{self.key}"
        super().__init__(["env", accounts, program, "--disableTelemetry", *options.split()], port)
        self.endpoint = f"{self.url}/{self.account}"
        fields = f"AccountName={self.account};AccountKey={self.key};BlobEndpoint={self.endpoint};"
        self.variables = {"AZURE_STORAGE_CONNECTION_STRING": f"DefaultEndpointsProtocol=http;{fields}"}

    def sas(self, permissions="rwdlc", expiry="2099-01-01T00:00:00Z"):
        fields = {"sp": permissions, "ss": "b", "srt": "sco", "se": expiry, "sv": "2019-12-12"}
        signed = f"{self.account}\n{permissions}\nb\nsco\n\n{expiry}\n\n\n2019-12-12\n"
        signature = hmac.digest(base64.b64decode(self.key), signed.encode(), "sha256")
        return urlencode({**fields, "sig": base64.b64encode(signature).decode()})

    def _create(self, name):
        self.http.put(f"{self.endpoint}/{name}?restype=container&{self.sas()}").raise_for_status()

    def _send(self, method, bucket, key, **request):
        url = f"{self.endpoint}/{bucket}/{quote(key, safe='')}?{self.sas()}"
        self.http.request(method, url, **request).raise_for_status()


class Moto(Emulator):
    scheme = "s3"

    def __init__(self):
        port = free_port()
        command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
        super().__init__(["env", "AWS_EC2_METADATA_DISABLED=true", *command], port)
        self.variables = {
            "AWS_ACCESS_KEY_ID": "tester",
            "AWS_SECRET_ACCESS_KEY": "the-secret-for-tests-alone",
            "AWS_ENDPOINT_URL": self.url,
        }

    def _create(self, name):
        self._send("PUT", name, "")

    def _send(self, method, bucket, key, headers=None, **request):
        signed = {"Authorization": "AWS4-HMAC-SHA256 Credential=tester/20250101/us-east-1/s3/aws4_request"}
        url = f"/{bucket}/{quote(key, safe='')}".rstrip("/")
        self.http.request(method, url, headers=signed, **request).raise_for_status()
