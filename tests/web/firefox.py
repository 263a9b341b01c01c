"""The system's Firefox, driven by its own Marionette protocol. Playwright drives only its patched builds."""

import json
import socket
import subprocess
from contextlib import contextmanager
from itertools import takewhile

from web.asking import until

PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # It has no business but with an address on this machine.
    "network.proxy.type": 0,
}


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._received()  # Its greeting.
        self.send("NewSession", timeouts={"implicit": 120_000})

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters])
        self._stream.write(f"{len(message)}:{message}".encode())
        self._stream.flush()
        _, _, error, result = self._received()
        assert not error, error
        return result and result.get("value")

    def on(self, selector, command, **parameters):
        """A command for an element, once it is there."""
        [element] = self.send("FindElement", using="css selector", value=selector).values()
        return self.send(command, id=element, **parameters)

    def _received(self):
        length = b"".join(takewhile(bytes.isdigit, iter(lambda: self._stream.read(1), b"")))
        return json.loads(self._stream.read(int(length)))


@contextmanager
def firefox(program, profile):
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    announced = profile / "MarionetteActivePort"
    with subprocess.Popen(
        [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    ) as run:
        try:
            port = until(lambda: run.poll() is not None or (announced.exists() and announced.read_text()))
            assert run.returncode is None
            with (
                socket.create_connection(("127.0.0.1", int(port)), 300) as line,
                line.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            run.terminate()
