"""A slip in a config file is told with its line and its remedy, and in none of the libraries' words."""

import re

import pytest
import yaml

from mega_brain_dagster.cells.contracts import load_cells
from mega_brain_dagster.core.config import DEFAULTS, packaged
from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.registry.policy import load_policy
from tests.support import configure

JARGON = re.compile(r"Input|should|a valid|instance of|[Tt]uple|dictionary|validation|unable to|Decimal|Value error")


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        ("execution:\n\tworkers: 2", 2, "Use spaces"),
        ("execution:\n  workers:2", 1, "a space after the colon"),
        ("execution:\nworkers: 2", 2, "Indent it below execution"),
        ("execution\n  workers: 2", 2, "the colon that ends the line above"),
        ('recall:\n  reranker: "off\ninbox:\n  follow_links: true\n', 2, "Close it"),
        ("delegate: [a, b\ninbox:\n  follow_links: true", 1, "a bracket is never closed"),
        ("delegate: *.sh", 1, "Put it in quotes"),
        ("delegate: reword --short", 1, "Write `delegate: [first, second]`"),
        ('\ndelegate: ["C:\\Users\\ana"]', 2, "Use single quotes"),
        ("inbox: {}\n---\nrecall: {}", 2, "Remove it"),
        ("inbox:\n  follow_links: sim", 2, "must be true or false"),
        ("recall:\n  reranker: 2024-13-45", 2, "is read as a date"),
        ("\n\ndelegate: [a\x07]", 3, "U+0007"),
    ],
)
def test_a_slip_is_told_with_its_line_and_remedy(home, text, line, remedy):
    configure(home, "settings.yaml", text)
    with pytest.raises(ConfigError) as error:
        load_settings(home)
    assert str(error.value).startswith(f"config/settings.yaml, line {line}: ")
    assert remedy in str(error.value)


def overrides(defaults, wrong):
    """The wrong value under each key in turn."""
    for key, value in list(defaults.items())[:8]:
        if key != "version":
            yield {key: wrong}
            yield from ({key: inner} for inner in (overrides(value, wrong) if isinstance(value, dict) else ()))


@pytest.mark.parametrize(
    ("name", "load"),
    [("settings.yaml", load_settings), ("trigger_config.yaml", load_policy), ("cells.yaml", load_cells)],
)
def test_no_wrong_value_gets_a_librarys_words(home, name, load):
    told = []
    for wrong in ("0,85", -3.5, [[1]], {5: None}):
        for override in overrides(packaged(DEFAULTS / name), wrong):
            configure(home, name, yaml.safe_dump(override))
            try:
                load(home)
            except ConfigError as error:
                told += str(error).splitlines()
    assert len(told) > 20
    assert [line for line in told if JARGON.search(line) or not line.startswith(f"config/{name}, line ")] == []
