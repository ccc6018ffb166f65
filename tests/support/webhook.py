"""A webhook's other end."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


@contextmanager
def receiving():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            if server.trickling:
                self.wfile.write(b"HTTP/1.1 200 OK\r\n")
            while server.trickling:
                self.wfile.write(b"X")
                time.sleep(0.1)
            time.sleep(server.delay_s)
            self.send_response(server.failures.pop() if server.failures else 204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.failures = [], []
        server.delay_s, server.trickling = 0, False
        server.url = f"http://127.0.0.1:{server.server_port}/secret-path"
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield server
        finally:
            server.trickling = False
            server.shutdown()
