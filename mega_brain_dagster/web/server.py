"""Serving the reader on loopback, alone or beside Dagster."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.pages import READER_PORT, note_reader_address

_LOOPBACK = "127.0.0.1"


def listen(port: int | None, *, avoid: int | None = None) -> socket.socket:
    """Open a socket on this loopback port.

    By default that is the usual one, or a free one where that is taken or to be avoided.
    """
    try:
        return socket.create_server((_LOOPBACK, port or (0 if avoid == READER_PORT else READER_PORT)))
    except OSError as error:
        if port:
            cause = os.strerror(error.errno or 0)
            raise MegaBrainError(f"The reader cannot use port {port}: {cause}. Choose another port.") from None
    return socket.create_server((_LOOPBACK, 0))


def address_of(listener: socket.socket) -> str:
    """Return the web address of a listening socket."""
    return f"http://{_LOOPBACK}:{listener.getsockname()[1]}"


def serve(home: Home, listener: socket.socket, *, private: bool) -> None:
    """Serve the reader until the process is told to stop, and then finish any decision that is being applied."""
    import uvicorn

    from mega_brain_dagster.web.app import build_app
    from mega_brain_dagster.web.site import Site

    note_reader_address(home, address_of(listener))
    site = Site(home, private=private)
    site.resume()
    threading.Thread(target=site.warm_up).start()
    config = uvicorn.Config(build_app(site), log_level="warning", lifespan="off", ws="none", proxy_headers=False)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
    site.finish()


def serve_beside(home: Home, port: int, environment: Mapping[str, str], *, private: bool) -> None:
    """Serve the reader in a process that ends when this one does, however that ends and whatever it has become."""
    watched, held = os.pipe()
    os.set_inheritable(held, True)
    command = [sys.executable, "-P", "-m", __package__, str(home.root), str(port), *(["--private"] if private else [])]
    subprocess.Popen(command, stdin=watched, env=environment)
    os.close(watched)
