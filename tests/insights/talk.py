"""An invented interview, and insights on it."""

HIRING = "Hire a closer once you have ten demos a week, and never before that."
PAY = "Our closer earns a 10% commission on each deal, and the base is $60,000."
PRICE = "We raised the price at Lumen by twenty five percent and did not lose a single customer."
STEPS = [
    "First, write down what the buyer wants to change.",
    "Then ask what it costs them to change nothing.",
    "Finally, name the price and stay quiet.",
]
TALK = f"""---
title: Selling at Lumen
---
Rui Melo (00:01): When should a founder hire someone to close deals?

Nora Quill (00:09): {HIRING} Nobody can do that job with an empty calendar.

Rui Melo (00:30): How do you pay them?

Nora Quill (00:34): {PAY} It is, um, it is simple, and people

Rui Melo (00:50): Right.

Nora Quill (00:51): understand it at once. Don't cap the commission of a good closer.

Rui Melo (01:10): What did you learn about pricing, and how does a sales call go when it goes well for you?

Nora Quill (01:15): {PRICE} I call it the Quiet Close, and I have it from Ada Brook. {" ".join(STEPS)}
"""


def insight(claim, *quotes, kind="principle", **more):
    return {"kind": kind, "claim": claim, "quotes": list(quotes), **more}


ON_HIRING = insight("A closer is needed from 10 demos a week on.", HIRING, roles=["closers", "astronaut"])
ON_PAY = insight("A closer at Lumen gets 10% of each deal and a $60k base.", PAY, kind="figure")
ON_PRICE = insight("Lumen lost no customer when it raised its price by 25%.", PRICE, topics=["Pricing"])
METHOD = insight(
    "The Quiet Close leads a sales call to the price in 3 steps.",
    "I call it the Quiet Close, and I have it from Ada Brook.",
    kind="method",
    name="Quiet Close",
    credited_to="Ada Brook",
    ordered=True,
    steps=[
        {"claim": claim, "quotes": [said]}
        for claim, said in zip(("Note the goal.", "Cost it.", "Wait."), STEPS, strict=True)
    ],
)
ALL = (ON_HIRING, ON_PAY, ON_PRICE, METHOD)
