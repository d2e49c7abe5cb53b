import sys

import pytest

from mega_brain_dagster.foundation.delegate import DelegateError, run_delegate


def test_the_prompt_goes_in_and_no_shell_reads_the_arguments():
    code = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read() + sys.argv[1].encode())"
    assert run_delegate([sys.executable, "-c", code, "$HOME; *"], "olá ") == "olá $HOME; *"


def test_a_command_that_is_missing_or_slow_is_reported(tmp_path):
    with pytest.raises(DelegateError, match="cannot be started"):
        run_delegate([str(tmp_path / "absent")], "")
    with pytest.raises(DelegateError, match="no answer in"):
        run_delegate([sys.executable, "-c", "import time; time.sleep(60)"], "", seconds=0.2)
