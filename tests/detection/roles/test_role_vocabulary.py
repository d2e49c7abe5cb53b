import pickle

import pytest

from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.detection.vocabulary import load_vocabulary


@pytest.fixture
def configure(home):
    return lambda text: write_file(home.config / "_ROLE_PATTERNS.yaml", text)


def test_loading_creates_no_home_and_survives_pickling(home):
    vocabulary = load_vocabulary(home)
    assert not home.root.exists()
    assert pickle.loads(pickle.dumps(vocabulary)).roles is vocabulary.roles


def test_the_digest_follows_the_data_and_not_its_layout(home, configure):
    shipped = load_vocabulary(home).digest
    configure("roles: {CLOSER: {aliases: [finisher]}}")
    changed = load_vocabulary(home).digest
    configure("# ours\nroles:\n  CLOSER:\n    aliases: [finisher]\n")
    assert shipped != changed == load_vocabulary(home).digest


def test_a_user_adds_a_role(home, configure, find):
    configure("""
roles:
  Launch Captain:
    title_pt: Capitão de Lançamento
    domains: [MARKETING]
    acronyms: [LC]
    strong: [captain on deck]
    exclude: [launch captain hat]
    activities: [host/run launch webinars]
""")
    mentions = find("Launch captains, LCs, capitão de lançamento. Captain on deck! Hosting launch webinars.")
    assert [(m.name, m.weight) for m in mentions] == [("LAUNCH-CAPTAIN", w) for w in (1, 1, 1, 2, 0.7)]
    assert find("my launch captain hat") == []
    detector = load_vocabulary(home).roles
    assert "LAUNCH-CAPTAIN" in detector.roles()
    assert detector.describe("LAUNCH-CAPTAIN").domains == ("MARKETING",)


@pytest.mark.parametrize("key", ["SALES-MANAGER", "Sales Manager"])
def test_a_user_adds_to_a_shipped_role(configure, names, key):
    configure(f"roles: {{{key}: {{aliases: [floor boss]}}}}")
    assert names("floor bosses, an ASM") == ["SALES-MANAGER"] * 2


def test_a_user_splits_a_role_from_a_shipped_alias(configure, names):
    assert names("a programmer") == ["DEVELOPER"]
    configure("roles:\n  PROGRAMMER:\n")
    assert names("a programmer") == ["PROGRAMMER"]


def test_a_new_field_joins_every_rank(configure, names):
    configure("fields: {OPERATIONS: {Beekeeping: [Apicultura]}}\nexclude: [sales manager simulator]")
    assert names("beekeeping managers; diretora de apicultura") == ["BEEKEEPING-MANAGER", "BEEKEEPING-DIRECTOR"]
    assert names("play sales manager simulator") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("roles:\n  CLOSER:\n    alias: [x]", "line 3: alias is not a known key. Did you mean aliases?"),
        ("roles:\n  CLOSER:\n    aliases: ['!!']", "line 3: .* must hold a word"),
        ("roles:\n  CLOSER:\n    activities: [selling]", "line 3: .* a verb and its object"),
    ],
)
def test_a_wrong_file_is_reported_with_its_line(home, configure, text, message):
    configure(text)
    with pytest.raises(ConfigError, match=f"config/_ROLE_PATTERNS.yaml, {message}"):
        load_vocabulary(home)


def test_every_listed_name_leads_back_to_its_role(detector):
    for role in detector.roles():
        assert {detector.lookup(name) for name in (role, *detector.describe(role).aliases)} == {role}


@pytest.mark.parametrize("name", ["", "?!", "sales", "person", "launch captain", "the sales manager said"])
def test_lookup_of_what_is_no_known_role(detector, name):
    assert detector.lookup(name) is None


@pytest.mark.parametrize(
    ("role", "title", "title_pt", "domains", "generic", "known"),
    [
        ("SDR", "SDR", "SDR", ("SALES",), False, True),
        ("MANAGER", "Manager", "Gerente", (), True, True),
        ("VP-OF-SALES", "VP of Sales", "VP de Vendas", ("SALES",), False, True),
        ("FP-AND-A-MANAGER", "FP&A Manager", "Gerente de Planejamento Financeiro", ("FINANCE",), False, True),
        ("LAUNCH-CAPTAIN", "Launch Captain", "Launch Captain", (), False, False),
        ("HEAD-OF-BEEKEEPING", "Head of Beekeeping", "Head of Beekeeping", (), False, False),
    ],
)
def test_describe(detector, role, title, title_pt, domains, generic, known):
    info = detector.describe(role)
    assert (info.title, info.title_pt, info.domains) == (title, title_pt, domains)
    assert (info.generic, info.known) == (generic, known)
