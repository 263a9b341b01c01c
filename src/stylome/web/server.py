"""Listening."""

import os
import signal
import socket
import threading
from pathlib import Path

import uvicorn

from stylome.errors import StylomeError
from stylome.web.app import create_app
from stylome.web.guard import Access


class Server:
    """Listens from the moment that it is made, and answers during `run`. Port 0 takes any free one."""

    def __init__(self, libraries: Path, access: Access, port: int) -> None:
        is_v6 = ":" in access.host
        try:
            family = socket.AF_INET6 if is_v6 else socket.AF_INET
            self._socket = socket.create_server((access.host, port), family=family)
        except (OSError, TypeError) as error:
            cause = os.strerror(error.errno) if getattr(error, "errno", 0) > 0 else "there is no such address"  # type: ignore[union-attr,arg-type]
            raise StylomeError(
                f"Cannot listen on {access.host}, port {port}: {cause}. Choose another --port or --host."
            ) from error
        # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(access.host, access.host)
        self.address = f"http://{f'[{host}]' if is_v6 else host}:{self._socket.getsockname()[1]}"
        self.app = create_app(libraries, access)
        config = uvicorn.Config(
            self.app,
            log_level="warning",
            access_log=False,  # Addresses hold authors' names.
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=5,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        # uvicorn stops in good order on Ctrl-C and SIGTERM, but not when the terminal closes.
        can_listen = hasattr(signal, "SIGHUP") and threading.current_thread() is threading.main_thread()
        if can_listen and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:  # Not under nohup.
            signal.signal(signal.SIGHUP, lambda *_: self.stop())
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True
