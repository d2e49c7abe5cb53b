import subprocess
import sys
import time

import psutil
import pytest

from mega_brain_dagster.core.commands import CommandError, run_command


@pytest.fixture(autouse=True)
def created(home):
    home.create()


def python(home, code, *arguments, seconds=60, **options):
    return run_command(home, [sys.executable, "-c", code, *arguments], name="It", seconds=seconds, **options)


def soon(condition):
    for _ in range(300):
        if condition():
            return True
        time.sleep(0.1)
    return False


def test_stdin_goes_in_and_no_shell_reads_the_arguments(home):
    code = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read() + sys.argv[1].encode())"
    assert python(home, code, "$HOME; *", stdin="olá ") == "olá $HOME; *"


def test_a_command_that_is_missing_slow_or_failing_is_reported(home):
    with pytest.raises(CommandError, match="cannot be started"):
        run_command(home, [str(home.root / "absent")], name="It", seconds=1)
    with pytest.raises(CommandError, match="time limit"):
        python(home, "import time; time.sleep(60)", seconds=0.2)
    with pytest.raises(CommandError, match=r"It exited with 1\. no quota"):
        python(home, "raise SystemExit('no quota')")


def test_a_command_does_not_outlive_a_kill_of_its_caller(home):
    command = "import time; time.sleep(120)"
    caller = (
        "import sys; from mega_brain_dagster.core import commands, home;"
        f"commands.run_command(home.Home.locate(), [sys.executable, '-c', {command!r}], name='It', seconds=120)"
    )
    with subprocess.Popen([sys.executable, "-c", caller]) as process:
        assert soon(lambda: len(psutil.Process(process.pid).children()) == 2)
        started = psutil.Process(process.pid).children()
        process.kill()

    def ended(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert soon(lambda: all(map(ended, started)))
