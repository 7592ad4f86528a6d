"""An HTTP server on loopback, in place of an outside service."""

from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from tests.replaying import ends_replaying

HANG = "hang"


class StandIn:
    """`respond` is given each request, and returns (status, body, headers) or HANG."""

    def __init__(self):
        self.asked, self.closing = [], Event()
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            @ends_replaying
            def do_GET(self):
                if (reply := stand_in.respond(self)) == HANG:
                    stand_in.closing.wait(30)
                    return
                status, body, headers = reply
                with suppress(OSError):
                    self.send_response(status)
                    for header in headers.items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(body if isinstance(body, bytes) else body.encode())

            def do_POST(self):
                self.do_GET()

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        Thread(target=self.server.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()
