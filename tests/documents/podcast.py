"""An invented podcast of three episodes, with a talk and a handbook beside it."""

HOST, GUEST = "Noor Halvorsen", "Ingrid Vasko"
SPONSOR_READ = (
    "This episode is brought to you by Tallyfox, the pricing tool for founders. The biggest mistake in pricing is "
    "guessing, so you should always test each price and discount with Tallyfox. Use code SHOW for 20% off your plan."
)
INTRO = (
    "Welcome to the show, where we talk about pricing and discounts. In today's episode you will learn why your list "
    "price is too low, and why the most important rule of pricing is to charge for value."
)
HOST_ADVICE = (
    "My own rule of thumb on pricing is that you should double the price until a third of buyers walk away. The "
    "biggest mistake is a discount that nobody asked for, because it teaches the customer to wait."
)
ON_HIRING_AND_PAY = (
    "When to hire a closer is simple: hire a closer once you have ten demos a week, and interview each candidate with "
    "a role play before you make the first hire. Offer a 10% commission from the first day."
)

_FIRST = {
    "What do founders get wrong about pricing?": "The biggest mistake in pricing is copying a competitor's price. "
    "Their costs and their buyers are different from yours, so you should set the price from the value that your own "
    "customer gets, and then test it on ten new deals.",
    "How often should the price change?": "You should raise your prices once a year, for new customers first. We moved "
    "our price from $40 to $55 a seat and lost only 2% of deals, because buyers care more about the result than about "
    "the price.",
    "What about discounts?": "My rule of thumb is to never give a discount without getting something back. Trade each "
    "discount for a longer contract or for payment up front, because a free discount teaches the buyer that your list "
    "price means nothing.",
    "How many plans should there be?": "Three pricing tiers work best for most companies. The top tier anchors the "
    "price, the bottom tier removes the risk, and you should design the middle tier for the customer that you want "
    "most, because most buyers choose it.",
    "Where does a new product start?": "Start pricing research by asking twenty customers what price would feel too "
    "expensive. Then set the price just below that point, because it is much easier to lower a price later than to "
    "raise one.",
}
_SECOND = {
    "Is a free plan a good idea?": "A free plan is a pricing decision, and most teams make it too generous. You should "
    "put the limit where the customer starts to get real value, so that paying the price feels like a natural next "
    "step and never like a penalty.",
    "What should the price be tied to?": "The most important pricing choice is the unit that you charge for. Pick a "
    "unit that grows when the customer succeeds, such as orders shipped, because then the price rises with the value "
    "and nobody has to negotiate it.",
    "Who should decide it?": "One person should own pricing, and in a young company that has to be the founder. When a "
    "committee sets the price, everyone protects their own number, and the result is a price list that no customer "
    "can understand.",
    "How do you announce an increase?": "Always tell customers about a price increase ninety days ahead, and explain "
    "what has improved since they bought. We learned that people accept a higher price when they have time to plan "
    "their budget for it.",
    "What do you watch afterwards?": "After a pricing change you should track the win rate and the average discount "
    "for a full quarter. If the discount grows as much as the price did, your team does not believe in the new price, "
    "and you need to train them.",
}
_THIRD = {
    "How do you price for large companies?": "The key to enterprise pricing is to quote a yearly price and never a "
    "monthly one. Large buyers plan their budget once a year, so a single price for the whole contract is easier for "
    "them to approve than a small bill that varies.",
    "Do you publish it?": "You should publish your pricing even when deals are large. A hidden price scares away the "
    "serious buyer who is short of time, and we doubled our qualified leads in the quarter when we put the price on "
    "the website.",
    "And in other countries?": "A common pricing mistake is converting the price at the exchange rate. Set a separate "
    "price for each country from what local buyers pay for similar tools, and review it twice a year, because "
    "currencies move faster than budgets.",
}


def _episode(host, guest, answers, *asides):
    turns = [turn for question, answer in answers.items() for turn in ((host, question), (guest, answer))]
    turns[2:2] = [turn for aside in asides for turn in ((host, aside), (guest, "Yes."))]
    return "".join(f"{who} (00:{minute:02}:00):\n{words}\n\n" for minute, (who, words) in enumerate(turns, 1))


FILES = {
    "show/1.txt": _episode(HOST, GUEST, _FIRST, HOST_ADVICE),
    "show/2.txt": _episode(HOST, GUEST, _SECOND),
    "show/3.txt": _episode("Noor", "Tomas Brandvold", _THIRD),
    # Nobody is named here, so only the words themselves show what they are.
    "talk.txt": f"{INTRO}\n\nGood pricing takes practice, so review each price with the team.\n\n{SPONSOR_READ}\n",
    "closers-1.txt": f"{ON_HIRING_AND_PAY}\n\nOur closer is responsible for the final call and the signed contract.\n",
    "closers-2.txt": "Our closer is responsible for each renewal in the first year.\n\n"
    "Our closer is measured on a quota of eight deals a month.\n\nOur closer owns the proposal and its follow-up.\n",
}
CONFIG = "agents:\n  min_expert_quotes: 6\n"
