"""The reader as `server.serve_beside` starts it: for the given home and port, until its standard input closes."""

import os
import signal
import sys
import threading

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.web.server import listen, serve


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    serve(Home.locate(sys.argv[1]), listen(int(sys.argv[2])), private="--private" in sys.argv)
