"""Explaining results: why, whatif, changes, show, outline and sql."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mega_brain_dagster.cli.options import HomeOption, JsonOption, LimitOption, PrivateOption
from mega_brain_dagster.cli.output import note, print_json, print_table, say, say_quote, shown_registry, shown_titles
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import LAYER_NAMES, EntityType
from mega_brain_dagster.core.text import count_of

if TYPE_CHECKING:
    from mega_brain_dagster.curation.explanations import Assessment, Evidence
    from mega_brain_dagster.registry.changes import Comparison
    from mega_brain_dagster.registry.insights import Insight
    from mega_brain_dagster.registry.news import SourceNews

app = typer.Typer()
_SIGNS = {"appears": "+", "vanishes": "-", "changes": "~"}


@app.command(epilog="Example: mega-brain why closer")
def why(
    name: Annotated[str, typer.Argument(metavar="ENTITY|FILE", help="A role, person, theme, concept or file.")],
    entity_type: Annotated[EntityType | None, typer.Option("--type", help="Where two types have the name.")] = None,
    limit: LimitOption = 10,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Show the evidence on an entity and, apart from it, what the policy makes of it; or what sets a file's layer."""
    from mega_brain_dagster.curation.explanations import explain_entity
    from mega_brain_dagster.registry.source_layers import explain_layer

    if not entity_type and (file := explain_layer(Home.locate(home), name, private=private)):
        if as_json:
            print_json(file)
        else:
            say(f"{file.path} is {LAYER_NAMES[file.layer]} ({file.layer}). {file.rule}")
        return
    with shown_registry(private=private) as registry:
        found = explain_entity(registry, name, entity_type)
    if as_json:
        print_json(found)
        return
    titles = shown_titles(private=private)
    say(f"{titles.of(found.entity_type, found.canonical)} ({found.entity_type})\n\nWHAT THE EVIDENCE IS")
    _say_evidence(found.evidence, limit)
    say(f"\nWHAT POLICY {found.decision.policy_version} MAKES OF IT")
    _say_decision(replace(found.decision, reason=titles.in_reason(found.decision.reason)))


def _say_evidence(evidence: "Evidence", limit: int) -> None:
    counts = count_of(evidence.mention_count, "mention"), count_of(evidence.source_count, "source")
    quotes = f"; {count_of(evidence.quote_count, 'quote')}" if evidence.quote_count else ""
    say(f"{evidence.weighted_score} points from {' in '.join(counts)}{quotes}.\n")
    print_table(evidence.parts, {"kind": "Kind", "mentions": "Mentions", "weight": "Weight", "points": "Points"})
    say()
    shown = evidence.sources[: limit or None]
    columns = {"path": "Source", "mentions": "Mentions", "points": "Points", "citation": "For one"}
    print_table(shown, columns, empty="No source in the inbox mentions it.")
    if rest := evidence.sources[len(shown) :]:
        say(f"{count_of(len(rest), 'more source')} with {sum(source['points'] for source in rest)} points.")
    if evidence.aliases:
        say(f"\nAlso written: {', '.join(evidence.aliases[: limit or None])}")
    for merge in evidence.merges:
        say(f"{merge['name']} was joined with {merge['other']} ({merge['method']}, {merge['score']:.2f}).")


def _say_decision(decision: "Assessment") -> None:
    trigger = f"{decision.tier}, {decision.action}" if decision.tier else "none"
    say(f"Status: {decision.status}. Trigger: {trigger}.\n{decision.reason}")
    if decision.refusal:
        say(f"Writing is refused. {decision.refusal}")
    elif decision.document:
        say(f"Its document is {decision.document}.")
    elif decision.tier == "established" and not decision.held_back:
        say("No document is on disk yet. `mega-brain run` writes it.")
    if decision.held_back:
        say(f"{'A change to it' if decision.document else 'Its document'} is held back. {decision.held_back}")
    if decision.in_review_with:
        say(f"It may be the same as {' or '.join(decision.in_review_with)}: see `mega-brain review`.")


@app.command(epilog="Example: mega-brain whatif --set established.min_weighted_score=6")
def whatif(
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A key of trigger_config.yaml, or its end.")
    ] = None,
    policy: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, metavar="FILE", help="A file like trigger_config.yaml.")
    ] = None,
    limit: LimitOption = 15,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Show what would appear and vanish under another policy, and change nothing."""
    from mega_brain_dagster.registry.changes import what_if

    if not (settings or policy):
        raise UsageError("Say what to try, with --set KEY=VALUE or --policy FILE.")
    _print_comparison(what_if(Home.locate(home), settings or [], policy, private=private), limit, as_json=as_json)


@app.command(epilog="Example: mega-brain changes")
def changes(
    limit: LimitOption = 15, private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None
) -> None:
    """Show what the latest run or decision changed, and what new insights add, confirm and contradict."""
    from mega_brain_dagster.registry.changes import changes_since_previous

    _print_comparison(changes_since_previous(Home.locate(home), private=private), limit, as_json=as_json)


def _print_comparison(comparison: "Comparison", limit: int, *, as_json: bool) -> None:
    if as_json:
        print_json(comparison)
        return
    if comparison.policy_before not in (None, comparison.policy_after):
        say(f"Policy {comparison.policy_before} -> {comparison.policy_after}")
    titles = shown_titles()
    for aspect in dict.fromkeys(difference.aspect for difference in comparison.differences):
        found = [difference for difference in comparison.differences if difference.aspect == aspect]
        say(f"\n{aspect.upper()} ({len(found):,})")
        for difference in found[: limit or None]:
            detail = " -> ".join(dict.fromkeys(filter(None, (difference.before, difference.after))))
            name = titles.of(difference.entity_type, difference.name) if difference.entity_type else difference.name
            say(f"  {_SIGNS[difference.change]} {name}: {titles.in_reason(detail)}")
        if limit and len(found) > limit:
            say(f"  {len(found) - limit:,} more")
    for news in comparison.insights[: limit or None]:
        _print_news(news, limit)
    if limit and len(comparison.insights) > limit:
        say(f"\nMore sources with new insights: {len(comparison.insights) - limit:,}")
    if comparison.withheld:
        note(f"{comparison.withheld:,} more vanished, and may have turned private. Add --private to name them.")
    elif not (comparison.differences or comparison.insights):
        say("No source, entity or trigger differs.")


def _print_news(news: "SourceNews", limit: int) -> None:
    def claimed(label: str, insight: "Insight") -> str:
        quotes = (f"      “{quote.text}” — {quote.credit}" for quote in insight.quotes)
        return "\n".join([f"    {label} {insight.claim}", *quotes])

    say(f"\nINSIGHTS of {news.path} (claims and questions are model-written)")
    sections = {
        title: [
            "\n".join([f"    {each.question}", claimed("+", each.insight), *(claimed(sign, o) for o in each.others)])
            for each in relations
        ]
        for title, sign, relations in (("Contradicts", "≠", news.contradicts), ("Confirms", "=", news.confirms))
    }
    for title, entries in (sections | {"Adds": [claimed("+", insight) for insight in news.adds]}).items():
        if entries:
            say("\n".join([f"  {title} ({len(entries):,})", *entries[: limit or None]]))
        if limit and len(entries) > limit:
            say(f"    {len(entries) - limit:,} more")


@app.command(epilog="Example: mega-brain show SAMPLE-01:4")
def show(
    citation: Annotated[str, typer.Argument(help="As a document or an answer gives it.")],
    around: Annotated[int, typer.Option(min=0, help="Chunks to show on each side.")] = 1,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Print a cited passage in its context, or a remembered item."""
    from mega_brain_dagster.curation.explanations import show_citation

    found = show_citation(Home.locate(home), citation, around, private=private)
    if as_json:
        print_json(found)
        return
    if not found.quote.source_id:
        say(found.quote.text)
        return
    say(found.quote.title)
    if found.changed:
        say(found.changed)
    for quote in (*found.before, found.quote, *found.after):
        say_quote(quote, bar=">" if quote is found.quote else " ")
    for quote in found.earlier:
        say(f"\nEarlier, {citation} stood for:")
        say_quote(quote, bar="-")


@app.command(epilog='Example: mega-brain outline "first sales hires"')
def outline(
    source: Annotated[str, typer.Argument(help="Its id, a citation, its path, or words of its title.")],
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Print a source's table of contents: its questions or headings, with times, citations and insights."""
    from mega_brain_dagster.answers import outline as outlines

    found = outlines.outline(Home.locate(home), source, private=private)
    if as_json:
        print_json(found)
        return
    path = f"{found.path} (machine-transcribed)" if found.transcribed else found.path
    facts = (path, found.date, ", ".join(found.speakers), count_of(found.words, "word"), found.url)
    say(f"{found.title}\n{' · '.join(filter(None, facts))}\n")
    width = max((len(section.place) for section in found.sections), default=0)
    for section in found.sections:
        indent = " " * (width + 2 + 2 * section.level)
        title = f"“{section.title}”" if section.kind == "opening" else section.title
        say(f"{section.place:>{width}}{indent[width:]}{' '.join(title.split())} [{section.citation}]")
        if section.terms:
            say(f"{indent}  ({', '.join(section.terms)})")
        for insight in section.insights:
            say(f"{indent}  * {insight.claim} (model-written)")
            for quote in insight.quotes:
                say(f"{indent}    “{' '.join(quote.text.split())}” [{quote.citation}]")


@app.command(epilog='Example: mega-brain sql "SELECT text FROM chunk_text LIMIT 3"')
def sql(
    query: Annotated[str, typer.Argument(help="One SELECT statement. SHOW TABLES lists the tables.")],
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Query the registry and the chunks' text, read-only."""
    from mega_brain_dagster.registry.queries import run_query, to_csv, to_rows

    if as_csv and as_json:
        raise UsageError("Give either --csv or --json.")
    with shown_registry(private=private) as registry:
        frame = run_query(registry, query)
    if as_csv:
        sys.stdout.write(to_csv(frame))
    elif as_json:
        print_json(to_rows(frame))
    else:
        print_table(to_rows(frame), {name: name for name in frame.columns}, empty="No rows.")
