"""`understand` and `ask`."""

from typing import Any

from mega_brain_dagster._api.protocol import logged
from mega_brain_dagster.answering import signals
from mega_brain_dagster.foundation.home import Home


@logged
def understand(text: str) -> dict[str, Any]:
    """The 31 signals of an English or Portuguese text, each true or false, and its three extractions, or None.

    `declared_name` and `declared_age` are strings. `declared_address_preference` is `(primary, secondary or None)`.
    """
    return signals.understand(text).as_dict()


@logged
def ask(
    question: str,
    *,
    private: bool = False,
    render: bool = False,
    side_effects: bool = True,
    confirmation: str | None = None,
) -> dict[str, Any]:
    """The `status` (`answered` or `no_evidence`), the `answer`, and its `quotes`, shaped like those of `recall`.

    `private` adds L3 material, and `render` has the delegate reword the quotes. Without `side_effects`, no sentence can
    change the profile, cancel a run or erase memory. A request to erase memory gives a `confirmation`, and is carried
    out only when it is asked again with that.
    """
    # `understand` needs neither DuckDB nor the search index.
    from mega_brain_dagster.answering.router import respond

    return respond(
        Home.locate(), question, private=private, render=render, side_effects=side_effects, confirmation=confirmation
    ).as_dict()
