"""A plain file server on this machine, with the site in a subfolder, for the tests and the benchmark."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

SUBFOLDER = "/some/folder/"


class Host(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Files)
        self.folder = folder
        self.address = f"http://127.0.0.1:{self.server_port}{SUBFOLDER}"
        self.asked: list[tuple[str, str]] = []
        """Each request's path and headers."""

    def stop(self) -> None:
        self.shutdown()
        self.server_close()


class _Files(SimpleHTTPRequestHandler):
    server: Host

    def translate_path(self, path: str) -> str:
        self.server.asked.append((path, str(self.headers)))
        self.directory = str(self.server.folder)
        return super().translate_path(path.removeprefix(SUBFOLDER)) if path.startswith(SUBFOLDER) else ""

    def handle(self) -> None:
        with suppress(ConnectionError):  # A tab may close at any moment.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Nothing is printed."""


@contextmanager
def hosted(folder: Path) -> Iterator[Host]:
    host = Host(folder)
    Thread(target=host.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield host
    finally:
        host.stop()
