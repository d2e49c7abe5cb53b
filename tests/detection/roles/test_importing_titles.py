import pytest

from mega_brain_dagster.core.errors import NewerFormatError, UsageError
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.detection.imported_titles import import_titles
from mega_brain_dagster.detection.vocabulary import load_vocabulary


@pytest.mark.parametrize(
    "data",
    [
        b"code,title\n1,Kite Pilot\n2,Tecel\xc3\xa3o de Redes\n",
        b"Kite Pilot\r\nTecel\xe3o de Redes\r\n",
        "Código;Título\n1;Kite Pilot\n\n2;Tecelão de Redes\n3\n".encode("cp1252"),
        "job_id\tJobTitle\n1\tKite Pilot (KP)\n2\tTecelão de Redes\n".encode("utf-16"),
        'sep=,\nAlternate Title,Title Code\n"Pilot, Kite",1\nTecelão de Redes,2\n'.encode("utf-8-sig"),
    ],
)
def test_usual_files(home, find, data):
    assert import_titles(home, data, dry_run=False).added == 2
    mentions = find("Two senior kite pilots met um tecelão de redes.")
    assert [(m.name, m.weight, m.detail) for m in mentions] == [
        ("KITE-PILOT", 1.0, "senior"),
        ("TECELAO-DE-REDES", 1.0, None),
    ]
    detector = load_vocabulary(home).roles
    assert detector.lookup("Kite Pilots") == "KITE-PILOT"
    assert detector.describe("KITE-PILOT").known


def test_imports_add_up_and_repeat_safely(home, names):
    own = home.config / "_ROLE_PATTERNS.yaml"
    write_file(own, "# mine\n")
    first = import_titles(home, b"title\nKite Pilot\nSales Managers\n12345\n", dry_run=False)
    assert (first.added, first.already_known, first.skipped) == (1, 1, ("12345",))
    digest = load_vocabulary(home).digest
    assert import_titles(home, b"kite pilot", dry_run=False).added == 0
    assert load_vocabulary(home).digest == digest
    assert import_titles(home, b"Moss Farmers", dry_run=False).total == 2
    assert names("a kite pilot and a moss farmer") == ["KITE-PILOT", "MOSS-FARMER"]
    assert own.read_text() == "# mine\n"


def test_a_dry_run_writes_nothing(home):
    assert import_titles(home, b"Kite Pilot", dry_run=True).added == 1
    assert not home.root.exists()


def test_single_words_need_context(home, names):
    import_titles(home, b"Sorter\nServer\nHarpist\nCarteiro\n", dry_run=False)
    assert names("The sorter is slow. A server died. A carteira cresceu.") == []
    assert names("Hire a sorter. The harpist plays. O carteiro chegou.") == ["SORTER", "HARPIST", "CARTEIRO"]


def test_an_imported_title_does_not_cut_a_longer_one(home, names):
    import_titles(home, b"Relations Manager", dry_run=False)
    assert names("our investor relations manager") == ["INVESTOR-RELATIONS-MANAGER"]


@pytest.mark.parametrize(
    ("data", "message"),
    [(b" \n", "is empty"), (b"\x89PNG\0\x81", "not CSV"), (b"a,b\n1,2\n", "no column of titles")],
)
def test_unusable_files(home, data, message):
    with pytest.raises(UsageError, match=message):
        import_titles(home, data, dry_run=False)
    assert not home.root.exists()


def test_a_newer_format_is_refused_and_kept(home):
    path = home.config / "imported-titles.yaml"
    write_file(path, "version: 2\n")
    with pytest.raises(NewerFormatError):
        import_titles(home, b"Kite Pilot", dry_run=False)
    assert path.read_text() == "version: 2\n"


def test_a_whole_national_list(home, names, shared_data):
    assert (
        import_titles(home, (shared_data / "titles" / "onet-titles-en.csv").read_bytes(), dry_run=False).added > 35_000
    )
    assert names("The server and the printer are in the package manager.") == []
    assert names("Our sales manager met a crane operator.") == ["SALES-MANAGER", "CRANE-OPERATOR"]
