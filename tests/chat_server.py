"""A mock of an OpenAI-compatible endpoint, on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def build_reading(verdict, quote="", has_instructions=False):
    return {"has_instructions": has_instructions, "quote": quote, "verdict": verdict}


class ChatHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, "body": request})
        self.server.may_reply.wait()
        content = json.dumps(self.server.create_reply(**json.loads(request["messages"][-1]["content"])))
        body = self.server.raw_body or json.dumps({"choices": [{"message": {"content": content}}]}).encode()
        # The client may have timed out.
        with suppress(ConnectionError):
            self.send_response(self.server.status)
            self.send_header("Location", f"{self.server.url}/redirected")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class ChatServer(ThreadingHTTPServer):
    """By default, finds a concept where the answer has the phrase that `paraphrases` gives for it, or the concept."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), ChatHandler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/v1"
        self.requests = []
        self.paraphrases = {}
        self.status = 200
        self.raw_body = None
        self.may_reply = threading.Event()
        self.may_reply.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.may_reply.set()
        self.shutdown()
        self.server_close()

    def create_reply(self, question, concept, answer):
        phrase = self.paraphrases.get(concept, concept)
        return build_reading("present", phrase) if phrase in answer else build_reading("absent")

    def get_user_messages(self):
        return [json.loads(request["body"]["messages"][-1]["content"]) for request in self.requests]
