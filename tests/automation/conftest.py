import textwrap

import pytest
import yaml


@pytest.fixture
def task(home):
    """Write a task. With `code`, it is a Script whose code sees `inputs` and `context`."""

    def write(task_id, code=None, body="Do it.", **front):
        home.create()
        if code is not None:
            start = "import json, os, sys\ngiven = json.load(sys.stdin)\n"
            start += "inputs, context = given['inputs'], given['context']\n"
            (home.tasks / f"{task_id}.py").write_text(start + textwrap.dedent(code))
            front = {"execution_type": "Script", "script": f"{task_id}.py", **front}
        (home.tasks / f"{task_id}.md").write_text(f"---\n{yaml.safe_dump(front, sort_keys=False)}---\n\n{body}\n")

    return write
