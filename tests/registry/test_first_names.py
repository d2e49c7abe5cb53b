"""A bare first name means one person only where the sources tie it."""

from mega_brain_dagster import recall
from mega_brain_dagster.curation import corrections
from tests.curation.deciding_support import do, people, talk
from tests.support import build, configure, query


def call(number, name="David"):
    return talk(name, f"Crate {number} is late.", f"We lost {number} days.") + talk("Ana Lima", f"Order {number} more.")


def davids(home):
    return {name: count for name, count in people(home).items() if name.startswith("David")}


def test_two_davids_are_two_people_until_someone_joins_them(home):
    build(home, {"a.txt": call(1)})
    assert davids(home) == {"David": 2}
    build(home, {"b.txt": call(2)})
    assert davids(home) == {"David (in a.txt)": 2, "David (in b.txt)": 2}
    speakers = "SELECT DISTINCT speaker, person FROM chunks WHERE speaker <> 'Ana Lima' ORDER BY ALL"
    assert query(home, speakers) == [("David", "David (in a.txt)"), ("David", "David (in b.txt)")]
    assert {quote["path"] for quote in recall("crate late", speaker="David (in b.txt)")} == {"b.txt"}
    do(home, corrections.merge, "David (in a.txt)", "David (in b.txt)")
    assert davids(home) == {"David (in b.txt)": 4}


def test_a_decision_on_one_david_does_not_reach_the_next(home):
    build(home, {"a.txt": call(1)})
    do(home, corrections.rename, "David", "David Osei")
    build(home, {"b.txt": call(2)})
    assert davids(home) == {"David Osei": 2, "David (in b.txt)": 2}


def test_the_regular_of_a_folder_and_a_listed_name_are_one_person(home):
    build(home, {f"course/{n}.txt": call(n) for n in range(5)} | {"call.txt": call(9)})
    assert davids(home) == {"David (in course/)": 10, "David (in call.txt)": 2}
    configure(home, "DOMAINS-TAXONOMY.yaml", "people: {David Osei: {aliases: [David]}}")
    build(home)
    assert davids(home) == {"David Osei": 12}


def test_the_common_spelling_names_a_person(home):
    lines = ["I raced Nelson PIquet in May.", *(f"Then Nelson Piquet won race {n}." for n in range(30))]
    build(home, {"a.txt": "\n\n".join(lines), "b.txt": talk("Nélson Piquet", "The car was slow.")})
    assert people(home) == {"Nelson Piquet": 32}
    build(home, {"a.txt": talk("Nelson PIquet", "Hello.") + talk("Nelson Piquet", *map("Lap {}.".format, range(8)))})
    (home.inbox / "b.txt").unlink()
    build(home)
    assert list(people(home)) == ["Nelson Piquet"]
