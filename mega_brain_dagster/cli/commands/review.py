"""People's decisions: review, merge, split, rename, ignore, exclude, pin, log, undo, checkpoint and rollback."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from mega_brain_dagster.cli.options import (
    DryRunOption,
    HomeOption,
    JsonOption,
    LimitOption,
    PrivateOption,
    stands_alone,
)
from mega_brain_dagster.cli.output import note, note_rest, print_json, print_table, shown_registry, shows_history
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType

if TYPE_CHECKING:
    from mega_brain_dagster.curation.corrections import Decision
    from mega_brain_dagster.registry.database import Registry

app = typer.Typer()
reviews = typer.Typer()
app.add_typer(reviews, name="review")

TypeOption = Annotated[EntityType | None, typer.Option("--type", help="Look only among entities of this type.")]
Name = Annotated[str, typer.Argument(help="A name or an alias, in any case.")]
ReviewIds = Annotated[list[str], typer.Argument(metavar="ID...", help="From `mega-brain review list`.")]


def _decide(make: "Callable[[Registry], Sequence[Decision]]", *, dry_run: bool, private: bool) -> None:
    from mega_brain_dagster.cli.decisions import carry_out
    from mega_brain_dagster.curation.decisions import catch_up

    if not dry_run:
        catch_up(Home.locate())
    with shown_registry(private=private) as registry:
        decisions = make(registry)
    carry_out(Home.locate(), decisions, dry_run=dry_run, private=private)


@reviews.callback(invoke_without_command=True, epilog="Example: mega-brain review --type person")
def review(
    context: typer.Context,
    entity_type: TypeOption = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Go through the names that may be one entity, with a quote for each side."""
    if stands_alone(context):
        from mega_brain_dagster.cli.decisions import walk_reviews

        walk_reviews(Home.locate(home), entity_type, dry_run=dry_run, private=private)


@reviews.command("list", epilog="Example: mega-brain review list --json")
def list_reviews(
    entity_type: TypeOption = None,
    limit: LimitOption = 0,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """List the open reviews, the one that would change the most first."""
    from mega_brain_dagster.curation.review import review_items

    with shown_registry(private=private) as registry:
        items = review_items(registry, entity_type)
    rows = [asdict(item) for item in items[: limit or None]]
    if as_json:
        print_json(rows)
        return
    columns = {"review_id": "ID", "entity_type": "Type", "name": "Name", "name_mentions": "Mentions"}
    columns |= {"candidate": "May be", "candidate_mentions": "Mentions", "score": "Alike"}
    print_table([row | {"score": f"{row['score']:.2f}"} for row in rows], columns, empty="Nothing to review.")
    note_rest(len(items), len(rows))


@reviews.command(epilog="Example: mega-brain review accept 3f9c1e20ab")
def accept(
    ids: ReviewIds,
    keep: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name that survives; by default the more frequent.")
    ] = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Say that the two names of a review are one entity."""
    from mega_brain_dagster.curation.review import answer_reviews

    _decide(lambda registry: answer_reviews(registry, accept=ids, keep=keep), dry_run=dry_run, private=private)


@reviews.command(epilog="Example: mega-brain review reject 3f9c1e20ab")
def reject(
    ids: ReviewIds, dry_run: DryRunOption = False, private: PrivateOption = False, home: HomeOption = None
) -> None:
    """Keep the two names of a review apart, and never be asked again."""
    from mega_brain_dagster.curation.review import answer_reviews

    _decide(lambda registry: answer_reviews(registry, reject=ids), dry_run=dry_run, private=private)


@app.command(epilog='Example: mega-brain merge "Bia Nunes" "Beatriz Nunes"')
def merge(
    name: Name,
    into: Annotated[str, typer.Argument(help="The entity whose name stays.")],
    entity_type: TypeOption = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Make one entity part of another."""
    from mega_brain_dagster.curation import corrections

    _decide(lambda registry: [corrections.merge(registry, name, into, entity_type)], dry_run=dry_run, private=private)


@app.command(epilog='Example: mega-brain split "Bia Nunes"')
def split(
    name: Name,
    entity_type: TypeOption = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Take a name out of the entity that it was merged into."""
    from mega_brain_dagster.curation import corrections

    _decide(lambda registry: [corrections.split(registry, name, entity_type)], dry_run=dry_run, private=private)


@app.command(epilog='Example: mega-brain rename closer "deal closer"')
def rename(
    name: Name,
    new_name: Annotated[str, typer.Argument(help="It is stored in the format of the entity's type.")],
    entity_type: TypeOption = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Show an entity under another name; the old one stays as an alias."""
    from mega_brain_dagster.curation import corrections

    _decide(
        lambda registry: [corrections.rename(registry, name, new_name, entity_type)], dry_run=dry_run, private=private
    )


@app.command(epilog="Example: mega-brain ignore intern --type role")
def ignore(
    name: Name,
    entity_type: TypeOption = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Leave an entity out of the registry and the documents."""
    from mega_brain_dagster.curation import corrections

    _decide(lambda registry: [corrections.ignore(registry, name, entity_type)], dry_run=dry_run, private=private)


@app.command(epilog='Example: mega-brain exclude "never discount the first offer"')
def exclude(
    quote: Annotated[str, typer.Argument(help="Its citation, or its words.")],
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Never show a quote again."""
    from mega_brain_dagster.curation import corrections

    _decide(lambda registry: [corrections.exclude(registry, quote)], dry_run=dry_run, private=private)


@app.command(epilog="Example: mega-brain pin SAMPLE-01:4 --to closer --facet pay")
def pin(
    citation: Annotated[str, typer.Argument(help="As an answer or a document gives it.")],
    to: Annotated[
        str | None, typer.Option(metavar="NAME", help="A role, theme or person; by default what it is about.")
    ] = None,
    facet: Annotated[str | None, typer.Option(help="The section, such as pay; by default the one that fits.")] = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Put a passage in a subject's documents, ahead of the quotes that were chosen."""
    from mega_brain_dagster.curation import corrections

    _decide(lambda registry: [corrections.pin(registry, citation, to, facet)], dry_run=dry_run, private=private)


@app.command(epilog="Example: mega-brain log --cell name_resolver")
def log(
    cell: Annotated[str | None, typer.Option(help="Only this cell's actions; `human` for people's decisions.")] = None,
    limit: LimitOption = 20,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Show what people decided and what cells did, the latest first."""
    from mega_brain_dagster.cells.contracts import require_cell
    from mega_brain_dagster.cells.events import read_events
    from mega_brain_dagster.documents.decisions_log import HUMAN, history

    if cell not in (None, HUMAN):
        require_cell(Home.locate(home), cell)
    events = read_events(Home.locate(home))
    items = [item for item in history(events) if cell in (None, item.by)]
    told = shows_history(private=private)
    rows = [asdict(item if told else item.without_names()) for item in items[: limit or None]]
    for fault in events.damage:
        note(f"Warning: {fault}")
    if as_json:
        print_json(rows)
        return
    columns = {"id": "ID", "timestamp": "When", "by": "By", "status": "Status", "summary": "What", "detail": "Why"}
    print_table(rows, columns, empty="Nothing is logged yet.")
    note_rest(len(items), len(rows))


@app.command(epilog="Example: mega-brain undo 12")
def undo(
    id_: Annotated[str | None, typer.Argument(metavar="[ID]", help="From `mega-brain log`.")] = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Take back a decision or an automatic action; by default, the latest human decision."""
    from mega_brain_dagster.cli.decisions import carry_out
    from mega_brain_dagster.curation import decisions

    carry_out(
        Home.locate(home), [decisions.undo(Home.locate(home), id_, private=private)], dry_run=dry_run, private=private
    )


@app.command(epilog="Example: mega-brain checkpoint before-cleanup")
def checkpoint(
    name: Annotated[str | None, typer.Argument(help="A name to roll back to.")] = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Mark the decisions as they stand, so that you can roll back to them."""
    from mega_brain_dagster.cli.decisions import carry_out
    from mega_brain_dagster.curation import decisions

    carry_out(Home.locate(home), [decisions.checkpoint(Home.locate(home), name)], dry_run=dry_run, private=private)


@app.command(epilog="Example: mega-brain rollback before-cleanup")
def rollback(
    to: Annotated[
        str | None, typer.Argument(metavar="[CHECKPOINT]", help="Its name or id; by default the latest.")
    ] = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Take back every decision since a checkpoint."""
    from mega_brain_dagster.cli.decisions import carry_out
    from mega_brain_dagster.curation import decisions

    carry_out(Home.locate(home), [decisions.rollback(Home.locate(home), to)], dry_run=dry_run, private=private)
