"""A webhook's other end, on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((dict(self.headers), self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.may_reply.wait()
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("Location", self.server.url + "elsewhere")
        if self.server.retry_after:
            self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()

    def log_message(self, *parts):
        pass


class Receiver(ThreadingHTTPServer):
    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.requests = []
        # What it answers next. After these it takes every message.
        self.statuses = []
        self.retry_after = None
        self.may_reply = threading.Event()
        self.may_reply.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.may_reply.set()
        self.shutdown()
        self.server_close()

    def messages(self, webhook, type):
        """The data of each, once its signature is checked."""
        verified = [Webhook(webhook.secret).verify(body, headers) for headers, body in self.requests]
        return [message["data"] for message in verified if message["type"] == type]
