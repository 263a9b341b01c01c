"""A web server on loopback, for a folder or for scripted answers."""

import threading
import time
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, request, address, server):
        super().__init__(request, address, server, directory=server.folder)

    def do_GET(self):
        self.server.log.append((self.path, time.time()))
        answer = self.server.pages.get(self.path)
        if answer is None:
            return super().do_GET() if self.server.folder else self.send_error(404)
        answer = answer() if callable(answer) else answer
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        self.send_response(status)
        kind = "text/html; charset=utf-8" if isinstance(body, str) else "text/html"
        for name, value in ({"Content-Type": kind} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        return self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`pages` maps a path to a body, to (status, headers, body), or to a function that gives either."""

    def __init__(self, pages, folder, tls):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.folder, self.log = dict(pages), folder, []
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    @property
    def requested(self):
        return [path for path, _ in self.log]

    def handle_error(self, *_):
        """The crawler hangs up on what it does not want."""


@contextmanager
def serving(pages=(), folder=None, tls=None):
    with Server(pages, folder, tls) as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
