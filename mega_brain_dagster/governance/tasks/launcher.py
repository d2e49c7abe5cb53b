"""Runs the command that stdin describes, and prints how it ended. It is a program of its own: see `commands`."""

import json
import os
import signal
import subprocess
import sys
import tempfile

_GRACE_SECONDS = 5

if __name__ == "__main__":
    order = json.load(sys.stdin)
    # Files, not pipes: something that the command leaves running must not hold up its result.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        try:
            code: int | None = subprocess.run(
                order["argv"],
                input=order["stdin"].encode("utf-8", "replace"),
                stdout=out,
                stderr=err,
                env=os.environ | order["environment"],
                timeout=order["seconds"] + _GRACE_SECONDS,
            ).returncode
        except subprocess.TimeoutExpired:
            # Whoever kept the time was killed. This process leads a group of its own, which holds only the command.
            if os.name == "posix":
                os.killpg(os.getpid(), signal.SIGKILL)
            raise
        except (OSError, ValueError) as error:
            code = None
            err.write(str(getattr(error, "strerror", None) or error).encode())
        out.seek(0)
        err.seek(0)
        json.dump([code, out.read().decode("utf-8", "replace"), err.read().decode("utf-8", "replace")], sys.stdout)
