"""An invented inbox with something to decide, and short ways to decide it."""

from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.curation.decisions import decide
from mega_brain_dagster.curation.review import answer_reviews, review_items
from mega_brain_dagster.registry.database import open_registry
from tests.support import CLOSER_PASSAGES, query


def talk(speaker, *lines):
    return "".join(f"{speaker} (00:0{minute}:00):\n{line}\n\n" for minute, line in enumerate(lines, 1))


FILES = {
    **{f"notes/{name}": text for name, text in CLOSER_PASSAGES.items()},
    # The first two merge unasked. Each pair of the other three goes to review.
    "talks/a.txt": talk("Marta Kowalczyk", "The garden needs rain.", "The roses are late.", "We wait for May."),
    "talks/b.txt": talk("Marta Kowalcyk", "The ferry leaves at noon.", "Bring a warm coat."),
    "talks/c.txt": talk("Robert Lindqvist", "The bread is rising.", "The oven is hot.", "Lunch is soon.", "Sit down."),
    "talks/d.txt": talk("Bob Lindqvist", "The choir meets on Monday.", "We lack tenors.", "Come along."),
    "talks/e.txt": talk("Rob Lindqvist", "The lake has frozen.", "Skates are in the shed."),
}


def on_registry(home, make, *arguments, **options):
    with open_registry(home, private=True) as registry:
        return make(registry, *arguments, **options)


def do(home, make, *arguments):
    return decide(home, [on_registry(home, make, *arguments)])


def review_id(home, *names):
    return next(i.review_id for i in on_registry(home, review_items) if {i.name, i.candidate} == set(names))


def answer(home, *names, accept):
    ids = [review_id(home, *names)]
    return decide(home, on_registry(home, answer_reviews, **{"accept" if accept else "reject": ids}))


def people(home):
    return dict(query(home, "SELECT canonical, mention_count FROM entities WHERE entity_type = 'person'"))


def logged(home, kind):
    return [event for event in read_events(home).events if event.action.kind == kind]
