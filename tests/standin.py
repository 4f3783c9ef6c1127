"""A scripted model on loopback that speaks Chat Completions. It is the only thing that tests fake."""

import json
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def python(code):
    return f"```python\n{code}\n```"


def look(code):
    """A reply that calls the tool."""
    call = {"id": "call_1", "type": "function", "function": {"name": "look", "arguments": json.dumps({"code": code})}}
    return {"message": {"role": "assistant", "content": None, "tool_calls": [call]}, "finish_reason": "tool_calls"}


def cut_off(text):
    return {"message": {"role": "assistant", "content": text}, "finish_reason": "length"}


class StandIn(ThreadingHTTPServer):
    """`replies[role]` is a text, a list of texts whose last repeats, or a function of the prompt.

    A number in a text's place is an HTTP status; a dict has a choice's fields. A role with no reply gets a 400.
    """

    daemon_threads = True
    request_queue_size = 1024

    def __init__(self, latency=0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.latency = latency
        self.lock = threading.Lock()
        self.script()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, code=None, **replies):
        """Start afresh. `code` is what both the coder and the checker write, unless they are given too."""
        writers = dict.fromkeys(("coder", "checker"), python(code)) if code else {}
        self.replies = {"planner": "Compute it.", "verifier": "Yes", "router": "Add Step", **writers, **replies}
        self.requests = []
        self.tools = {}  # that each role was last offered
        self.calls = Counter()

    def prompts(self, role):
        return [prompt for asked, prompt in self.requests if asked == role]

    def reply(self, role, prompt):
        with self.lock:
            self.requests.append((role, prompt))
            self.calls[role] += 1
            reply = self.replies.get(role, 400)
            if isinstance(reply, list):
                reply = reply[min(self.calls[role], len(reply)) - 1]
        time.sleep(self.latency)
        return reply(prompt) if callable(reply) else reply

    def handle_error(self, request, client_address):
        """A client that hangs up is part of several tests."""

    def close(self):
        self.shutdown()
        self.server_close()


def _text(part):
    return part["image_url"]["url"] if "image_url" in part else part["text"]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        contents = [message.get("content") or "" for message in request["messages"]]
        prompt = "\n\n".join(c if isinstance(c, str) else "\n".join(map(_text, c)) for c in contents)
        self.server.tools[self.headers["X-DSStar-Role"]] = [
            tool["function"]["name"] for tool in request.get("tools", [])
        ]
        reply = self.server.reply(self.headers["X-DSStar-Role"], prompt)
        if isinstance(reply, int | tuple):
            status, said = reply if isinstance(reply, tuple) else (reply, "scripted error")
            document = {"error": {"message": said}}
        else:
            choice = {"index": 0, "message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
            choice |= reply if isinstance(reply, dict) else {}
            usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
            status = 200
            document = {"id": "1", "object": "chat.completion", "created": 1, "model": "stand-in"}
            document |= {"choices": [choice], "usage": usage}
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
