import pytest

from mega_brain_dagster.core.errors import ConfigError, NewerFormatError
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.setup import set_up_home
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.triggers import Coverage, judge_dossiers, refuse_agent
from tests.support import configure

WRITTEN_OUT = """\
thresholds:
  agent_creation_cargo:
    established:
      min_weighted_score: 10.0
      min_sources: 2
    emerging:
      min_weighted_score: 5
      min_sources: 1
      promotion_rules:
        min_weighted_score: 15
        min_sources: 2

  entity_canonicalization:
    fuzzy_threshold: 0.85
    auto_merge_threshold: 0.95
    min_occurrences_to_confirm: 3
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_defaults_written_out_are_the_same_policy(home, encoding):
    default = load_policy(home).version
    home.create()
    (home.config / "trigger_config.yaml").write_bytes(
        WRITTEN_OUT.replace("\n", "\r\n").replace(": 2", ":\u00a02").encode(encoding)
    )
    assert load_policy(home).version == default


def test_the_files_that_init_writes_change_nothing(home):
    before = load_policy(home), load_settings(home)
    set_up_home(home, sample=False, dry_run=False)
    assert (load_policy(home), load_settings(home)) == before


def test_all_faults_are_reported_together_with_their_lines(home):
    configure(home, "trigger_config.yaml", WRITTEN_OUT.replace("0.85", "85").replace("min_sources: 1", "min_source: 1"))
    with pytest.raises(ConfigError) as error:
        load_policy(home)
    assert str(error.value).splitlines() == [
        "config/trigger_config.yaml, line 8: min_source is not a known key. Did you mean min_sources?",
        "config/trigger_config.yaml, line 14: "
        "fuzzy_threshold is 85, but it must lie between 0 and 1. Did you mean 0.85?",
    ]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("a: [", "not valid YAML"),
        ("- a", "key: value"),
        ("agents: {}\nagents: {}", "given twice"),
        ("agents: 3", "line 1"),
    ],
)
def test_broken_files_are_explained(home, text, told):
    configure(home, "trigger_config.yaml", text)
    with pytest.raises(ConfigError, match=told):
        load_policy(home)


def test_a_newer_format_is_refused(home):
    configure(home, "layers.yaml", "version: 2")
    with pytest.raises(NewerFormatError):
        load_policy(home)


def test_layer_patterns_add_to_the_defaults_and_the_most_private_wins(home):
    configure(home, "layers.yaml", "private: ['*.1on1.md', inbox/Avaliações/]")
    layers = load_policy(home).layers
    paths = ["a.md", "public/a.md", "private/a.md", "public/ana.1on1.md", "avaliacoes/x.md", "x/private/a.md"]
    assert [layers.layer_of(path) for path in paths] == ["L2", "L1", "L3", "L3", "L3", "L3"]
    assert layers.layer_of("private/a.md", "L1") == "L3"
    assert layers.layer_of("a.md", "L1") == "L1"


def test_dossier_rules(home):
    voices = {"A": 9, "B": 5, "C": 4, "D": 4}
    themes = [Coverage("deep", 8, {"x": 3, "y": 5}, voices), Coverage("narrow", 20, {"x": 18, "y": 2}, {})]
    tiers = {name: verdict.tier for _, name, verdict in judge_dossiers(themes, load_policy(home))}
    assert tiers == dict.fromkeys(("deep", "A", "B"), "established") | dict.fromkeys(("narrow", "C"), "emerging")


def test_refusals(home):
    configure(home, "trigger_config.yaml", "agents: {domains: [sales]}")
    fine = {"quotes": 3, "generic": False, "domains": ("SALES",), "policy": load_policy(home)}
    assert refuse_agent(**fine) is None
    assert "2 usable quotes" in refuse_agent(**fine | {"quotes": 2})
    assert "generic" in refuse_agent(**fine | {"generic": True})
    assert "domains" in refuse_agent(**fine | {"domains": ("LEGAL",)})
