"""Stands in for Anthropic, OpenAI, Google and an OpenAI-compatible server, on loopback."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from arena.config.environment import Provider

HANG, CUT, BROKEN = "hang", "cut", "broken"
REPORTED = "model-2031-01-01"
PATHS = {"anthropic": "", "openai": "/v1", "google": "", "local": "/v1"}


def reply_of(provider, text, cut):
    """Every reply counts 1,000 tokens in and 100 out."""
    if provider == "anthropic":
        return {
            **{"id": "msg_1", "type": "message", "role": "assistant", "model": REPORTED},
            "content": [{"type": "text", "text": text}],
            "stop_reason": "max_tokens" if cut else "end_turn",
            "usage": {"input_tokens": 1000, "output_tokens": 100},
        }
    if provider == "google":
        said = {"role": "model", "parts": [{"text": text}]}
        return {
            "modelVersion": REPORTED,
            "candidates": [{"content": said, "finishReason": "MAX_TOKENS" if cut else "STOP"}],
            "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 100},
        }
    said = {"role": "assistant", "content": text}
    return {
        **{"id": "chat_1", "object": "chat.completion", "created": 1, "model": REPORTED},
        "choices": [{"index": 0, "message": said, "finish_reason": "length" if cut else "stop"}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100},
    }


class Providers:
    """`replies` is a queue: each an object, some text, a status, HANG, CUT or BROKEN.

    Once it is empty, `otherwise` is given the path and body of each request.
    """

    def __init__(self):
        self.replies, self.asked, self.closing = [], [], Event()
        self.otherwise = lambda path, body: 400
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"])).decode()
                stand_in.asked.append((self.path, str(self.headers), body))
                queue = stand_in.replies
                reply = queue.pop(0) if queue else stand_in.otherwise(self.path, body)
                if reply == HANG:
                    stand_in.closing.wait(30)
                    return
                status, text = stand_in.answer(self.path.split("/")[1], reply)
                with suppress(OSError):
                    self.send_response(status)
                    self.send_header("Content-Type", "application/json")
                    self.end_headers()
                    self.wfile.write(text.encode())

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.urls = {
            name: f"http://127.0.0.1:{self.server.server_port}/{name}{path}"
            for name, path in PATHS.items()
        }
        self.configured = {
            name: Provider("compatible" if name == "local" else name, url, f"key-of-{name}")
            for name, url in self.urls.items()
        }

    def answer(self, provider, reply):
        if isinstance(reply, int):
            error = {"code": reply, "type": "error", "message": f"No, key-of-{provider}."}
            return reply, json.dumps({"error": error})
        text = reply if isinstance(reply, str) else json.dumps(reply)
        whole = json.dumps(reply_of(provider, text, cut=reply == CUT))
        return 200, whole[:40] if reply == BROKEN else whole

    def __enter__(self):
        Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()
