"""A stand-in for Entra ID, as its documentation describes it: two versions of metadata, and keys that rotate."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from joserfc import jwt
from joserfc.jwk import RSAKey

TENANT, CLIENT = "aaaabbbb-0000-cccc-1111-dddd2222eeee", "00001111-aaaa-2222-bbbb-3333cccc4444"


def guid(name):
    return f"00000000-0000-0000-0000-{name.encode().hex()[:12]:0>12}"


def new_key():
    return RSAKey.generate_key(2048, auto_kid=True)


class Entra(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.issuer, self.first_issuer = f"{self.url}/{TENANT}/v2.0", f"https://sts.example.com/{TENANT}/"
        self.key, self.fetches = new_key(), 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def token(self, person, key=None, **claims):
        """A claim that is None is left out."""
        now, key = int(time.time()), key or self.key
        usual = {"iss": self.issuer, "aud": CLIENT, "iat": now, "nbf": now - 5, "exp": now + 600, "ver": "2.0"}
        usual |= {"oid": guid(person), "sub": f"pairwise-{time.time()}", "name": person.title()}
        usual |= {"preferred_username": f"{person.title()}@example.com"}
        claims = {name: value for name, value in (usual | claims).items() if value is not None}
        return jwt.encode({"alg": "RS256", "kid": key.kid}, claims, key)

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        entra = self.server
        if self.path == "/keys":
            entra.fetches += 1
            document = {"keys": [entra.key.as_dict(private=False)]}
        else:
            issuer = entra.issuer if "/v2.0/" in self.path else entra.first_issuer
            document = {"issuer": issuer, "jwks_uri": f"{entra.url}/keys"}
            document["authorization_endpoint"] = f"{entra.url}/authorize"
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *_):
        pass
