import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest


@pytest.fixture
def server(monkeypatch):
    """Serve ``files`` on the loopback, cutting a download short as often as ``drops`` says."""
    state = SimpleNamespace(files={}, drops={}, requests=[], agents=set())

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.partition("?")[0].rpartition("/")[2]
            state.requests.append(name)
            state.agents.add(self.headers["User-Agent"])
            if name not in state.files:
                return self.send_error(404)
            data, state.drops[name] = state.files[name], state.drops.get(name, 0) - 1
            self.send_response(200)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data[: len(data) // 2] if state.drops[name] >= 0 else data)

        def log_message(self, *args):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.02], daemon=True).start()
        state.url = f"http://127.0.0.1:{http.server_port}"
        yield state
        http.shutdown()
