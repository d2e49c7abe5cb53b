"""Scripted insights on the invented podcast."""

import json

from mega_brain_dagster.insights.comparisons import open_comparisons, submit_comparison
from mega_brain_dagster.insights.tasks import open_tasks, submit_reply
from mega_brain_dagster.pipeline import refresh
from tests.insights.talk import insight
from tests.support import query

BOOK = "Read the book Fair Price before you touch the price list, because it shows each mistake that we made."
MORE = {
    "show/4.txt": f"Noor Halvorsen (00:01:00):\nWhat should I read?\n\nIngrid Vasko (00:02:00):\n{BOOK}\n",
    "show/5.txt": "Noor Halvorsen (00:01:00):\nAny book?\n\nTomas Brandvold (00:02:00):\n"
    "I give the book Fair Price to each new hire, since it is the best start on pricing.\n",
}
MARKUP = "<b>copying</b> a [rival's](x.md) price | is the **biggest** mistake `id:1` {{ x }}"
STEPS = (
    "Start pricing research by asking twenty customers what price would feel too expensive.",
    "Then set the price just below that point",
)
ON_PRICING = [
    insight(MARKUP, "The biggest mistake in pricing is copying a competitor's price.", kind="mistake"),
    insight("Raise prices yearly.", "You should raise your prices once a year, for new customers first."),
    insight("Never give a free discount.", "never give a discount without getting something back"),
    insight(
        "Quote a yearly price.", "The key to enterprise pricing is to quote a yearly price and never a monthly one."
    ),
    insight("Publish your prices.", "You should publish your pricing even when deals are large."),
    insight("Price each country apart.", "Set a separate price for each country from what local buyers pay"),
    insight(
        "A rise from $40 to $55 a seat | cost 2% of deals.",
        "We moved our price from $40 to $55 a seat and lost only 2% of deals",
        "because buyers care more about the result than about the price",
        kind="figure",
    ),
    insight(
        "Find the price of a new product by research.",
        STEPS[0],
        kind="method",
        ordered=True,
        steps=[{"claim": "Ask customers.", "quotes": [STEPS[0]]}, {"claim": "Stay below.", "quotes": [STEPS[1]]}],
    ),
    insight("Read Fair Price before a price change.", BOOK, kind="recommendation", name="Fair Price"),
    insight(
        "Give new hires Fair Price.",
        "I give the book Fair Price to each new hire",
        kind="recommendation",
        name="Fair Price",
    ),
]


def read(home, paths, insights=ON_PRICING, **subjects):
    """Reply to the tasks of these sources only, and run."""
    reply = json.dumps({"insights": [each | (subjects or {"topics": ["Pricing"]}) for each in insights]})
    for task in list(open_tasks(home, paths)):
        assert submit_reply(home, task, reply, model="scripted").kept
    refresh(home)


def compare(home):
    ids = dict(query(home, "SELECT claim, insight_id FROM insights"))

    def question(text, *positions):
        held = [{"stance": stance, "ids": [ids[claim] for claim in claims]} for stance, *claims in positions]
        return {"question": text, "positions": held}

    questions = [
        question(
            "How firm is a price?",
            ("It is firm.", "Never give a free discount."),
            ("It varies.", "Price each country apart."),
        ),
        question("What is the period?", ("It is the year.", "Raise prices yearly.", "Quote a yearly price.")),
    ]
    (task,) = open_comparisons(home)
    assert submit_comparison(home, task.id, json.dumps({"questions": questions}), model="scripted").kept == 2
    refresh(home)
