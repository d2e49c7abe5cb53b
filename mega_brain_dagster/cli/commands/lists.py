"""The commands that list what the registry holds, try the detectors, and extend the vocabulary."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from mega_brain_dagster.cli.options import (
    DryRunOption,
    HomeOption,
    JsonOption,
    LimitOption,
    PrivateOption,
    stands_alone,
)
from mega_brain_dagster.cli.output import (
    note,
    note_rest,
    print_json,
    print_table,
    say,
    say_quote,
    shown_registry,
    shown_titles,
)
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import count_of

if TYPE_CHECKING:
    from mega_brain_dagster.core.database import Row

app = typer.Typer()
themes_app = typer.Typer(invoke_without_command=True)
app.add_typer(themes_app, name="themes", epilog="Example: mega-brain themes")

_ROWS = 40
_TEXT_SHOWN = 160
RowsOption = Annotated[
    int | None,
    typer.Option("--limit", min=0, help=f"Show this many at most; 0 shows all. [default: {_ROWS}, all as JSON]"),
]


SourceStatus = Literal["indexed", "duplicate", "skipped", "failed"]


def _print_rows(rows: "list[Row]", columns: dict[str, str], limit: int | None, *, as_json: bool) -> None:
    shown = rows[: (_ROWS if limit is None and not as_json else limit) or None]
    if as_json:
        print_json(shown)
        return
    print_table(shown, columns)
    note_rest(len(rows), len(shown))


def _list_entities(entity_type: EntityType, limit: int | None, *, private: bool, as_json: bool) -> None:
    from mega_brain_dagster.registry.queries import list_entities

    with shown_registry(private=private) as registry:
        rows = list_entities(registry, entity_type)
    if not as_json:
        titles = shown_titles(private=private)
        rows = [row | {"title": titles.of(entity_type, row["canonical"])} for row in rows]
    columns = {"title": entity_type.title(), "status": "Status", "weighted_score": "Points"}
    _print_rows(rows, columns | {"mention_count": "Mentions", "source_count": "Sources"}, limit, as_json=as_json)


@app.command(epilog="Example: mega-brain sources --status failed")
def sources(
    status: Annotated[SourceStatus | None, typer.Option(help="Only the sources with this status.")] = None,
    repeats: Annotated[bool, typer.Option("--repeats", help="List the repeated texts that were set aside.")] = False,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Account for every inbox file, with the reason where it or a part of it does not count."""
    from mega_brain_dagster.registry.queries import list_set_aside, list_sources

    with shown_registry(private=private) as registry:
        rows = list_set_aside(registry) if repeats else list_sources(registry, status)
    if as_json:
        print_json(rows)
    elif repeats:
        cut = [row | {"text": " ".join(row["text"].split())[:_TEXT_SHOWN]} for row in rows]
        print_table(cut, {"times": "Set aside", "citation": "First", "text": "Text"}, empty="No text is repeated.")
    else:
        noted = [row | {"notes": [*filter(None, [row["reason"]]), *row["warnings"]]} for row in rows]
        columns = {"path": "Path", "status": "Status", "layer": "Layer", "chunk_count": "Chunks"}
        columns |= {"repeated_chunks": "Set aside", "left_out_words": "Words left out", "notes": "Notes"}
        print_table(noted, columns, empty="No sources.")
        if repeated := sum(row["repeated_chunks"] for row in rows):
            note(f"Set aside as repeated text: {count_of(repeated, 'chunk')}. Add --repeats to read them.")


@app.command(epilog="Example: mega-brain roles --limit 10")
def roles(
    limit: RowsOption = None, private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None
) -> None:
    """List the roles, the best evidenced first."""
    _list_entities("role", limit, private=private, as_json=as_json)


@app.command(epilog="Example: mega-brain people --json")
def people(
    limit: RowsOption = None, private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None
) -> None:
    """List the people, those in the most sources first."""
    _list_entities("person", limit, private=private, as_json=as_json)


@app.command(epilog="Example: mega-brain concepts")
def concepts(
    limit: RowsOption = None, private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None
) -> None:
    """List the named frameworks and coined terms."""
    _list_entities("concept", limit, private=private, as_json=as_json)


@themes_app.callback()
def themes(
    context: typer.Context, private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None
) -> None:
    """List the themes with their coverage, or suggest and add new ones."""
    if stands_alone(context):
        from mega_brain_dagster.registry.queries import list_themes

        with shown_registry(private=private) as registry:
            rows = list_themes(registry)
        if not as_json:
            titles = shown_titles(private=private)
            rows = [row | {"title": titles.of("theme", row["canonical"])} for row in rows]
        columns = {"theme_code": "Code", "title": "Theme", "chunk_count": "Chunks", "source_count": "Sources"}
        _print_rows(rows, columns | {"tier": "Dossier", "top_voices": "Top voices"}, 0, as_json=as_json)


@themes_app.command(epilog="Example: mega-brain themes suggest --limit 5")
def suggest(
    limit: Annotated[int, typer.Option(min=1, help="Suggest this many at most.")] = 15,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Propose topics of the sources and the insights that are no themes yet, with sample passages."""
    from mega_brain_dagster.curation.new_themes import suggested_themes

    with shown_registry(private=private) as registry:
        found = suggested_themes(registry, limit=limit)
    if as_json:
        print_json(found)
    elif found:
        # All that is not a comment is YAML for the taxonomy file.
        say("themes:")
        for theme in found:
            extent = f"{count_of(theme.chunks, 'chunk')} in {count_of(theme.sources, 'source')}"
            say(f"\n  # {extent}{'; a model named it' if theme.origin == 'insights' else ''}\n{theme.as_yaml()}")
            for line in (line for quote in theme.samples for line in (f"> {quote.text}", f"  {quote.credit}")):
                say(f"    # {' '.join(line.splitlines())}")
        note(f'\nTo accept one: mega-brain themes add "{found[0].name}"{" --private" if private else ""}')
    else:
        note("The sources and the insights suggest no further theme.")


@themes_app.command("add", epilog='Example: mega-brain themes add "Remote work" "time zone" "work from home"')
def add_theme(
    name: Annotated[str, typer.Argument(help="A name that `themes suggest` gave, or your own.")],
    terms: Annotated[list[str] | None, typer.Argument(help="Words and phrases that mark the theme.")] = None,
    private: PrivateOption = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Add a theme to config/DOMAINS-TAXONOMY.yaml, or add terms to a theme."""
    from mega_brain_dagster.curation import new_themes

    here = Home.locate(home)
    with shown_registry(private=private) if here.registry.exists() else nullcontext() as registry:
        result = new_themes.add_theme(here, registry, name, terms or (), dry_run=dry_run)
    if as_json:
        print_json(result)
        return
    if result.added:
        what = "the theme" if result.created else "terms to the theme"
        say(f"{'Would add' if dry_run else 'Added'} {what} {result.title} in {result.path}:")
        for key, listed in result.added.items():
            if key != "title":
                say(f"  {key}: {', '.join(listed)}")
    else:
        say(f"Nothing to add: the taxonomy has {result.title} ({result.code}){' with these terms' if terms else ''}.")
    if result.chunks is not None and result.sources is not None:
        say(f"It fits {count_of(result.chunks, 'chunk')} in {count_of(result.sources, 'source')}.")
    if result.added and not dry_run:
        note("The next run scans every source again with it.")


@app.command(epilog='Example: mega-brain role "VP of sales" --facet hiring')
def role(
    name: Annotated[str, typer.Argument(help="The role, by any of its names.")],
    facet: Annotated[
        str | None, typer.Option(help="owns, skills, hiring, pay, metrics, reporting, mistakes, rules or general.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="Quotes for each facet.")] = 4,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Show what the sources say of a role, as cited quotes."""
    from mega_brain_dagster.passages.facets import ROLE_FACETS
    from mega_brain_dagster.registry.lookup import find_entity
    from mega_brain_dagster.registry.picks import quotes_about

    if facet and facet not in ROLE_FACETS:
        raise UsageError(f"--facet is {facet!r}, but it must be one of {', '.join(ROLE_FACETS)}.")
    with shown_registry(private=private) as registry:
        entity = find_entity(registry, name, "role")
        wanted = [each for each in ROLE_FACETS if facet in (None, each)]
        facets = {each: quotes_about(registry, "role", entity["canonical"], facet=each, limit=limit) for each in wanted}
    if as_json:
        print_json(
            {"role": entity["canonical"], "title": entity["title"], "status": entity["status"], "facets": facets}
        )
        return
    say(f"{shown_titles(private=private).of('role', entity['canonical'])}: {entity['reason']}")
    for each, quotes in facets.items():
        if quotes:
            say(f"\n{each.upper()}")
        for quote in quotes:
            say_quote(quote)
    if empty := [each for each, quotes in facets.items() if not quotes and (facet or each != "general")]:
        say(f"\nNo evidence on: {', '.join(empty)}.")


@app.command(epilog="Example: mega-brain experts pricing")
def experts(
    theme: Annotated[str, typer.Argument(help="The theme, by its name, title or code.")],
    limit: LimitOption = 10,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Show who says the most on a theme, each with a quote."""
    from mega_brain_dagster.registry.lookup import find_entity
    from mega_brain_dagster.registry.picks import quotes_about
    from mega_brain_dagster.registry.queries import list_voices

    with shown_registry(private=private) as registry:
        name = find_entity(registry, theme, "theme")["canonical"]
        voices: list[Row] = [
            voice | {"quotes": quotes_about(registry, "theme", name, speaker=voice["person"], limit=1)}
            for voice in list_voices(registry, name, limit=limit or None)
        ]
    if as_json:
        print_json(voices)
        return
    for voice in voices:
        counts = count_of(voice["chunk_count"], "chunk"), count_of(voice["source_count"], "source")
        say(f"{voice['rank']}. {voice['person']}: {' in '.join(counts)}")
        for quote in voice["quotes"]:
            say_quote(quote)
        say()
    if not voices:
        note(f"No source on {shown_titles(private=private).of('theme', name)} names who speaks.")


@app.command(epilog="Example: mega-brain triggers --json")
def triggers(
    limit: RowsOption = None, private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None
) -> None:
    """List the agents and dossiers that are ready, refused or nearly there, with the reasons."""
    from mega_brain_dagster.registry.queries import list_triggers

    with shown_registry(private=private) as registry:
        rows = list_triggers(registry)
    if not as_json:
        rows = list(map(shown_titles(private=private).in_trigger, rows))
    columns = {"kind": "Kind", "subject": "Subject", "tier": "Tier", "reason": "Reason", "refusal": "Refused"}
    _print_rows(rows, columns, limit, as_json=as_json)


vocabulary = typer.Typer(
    no_args_is_help=True,
    help="Extend the vocabulary of roles.",
    epilog="Example: mega-brain vocabulary import titles.csv",
)
app.add_typer(vocabulary, name="vocabulary")


@app.command(epilog='Example: mega-brain detect --text "our closer handles the final call"')
def detect(
    file: Annotated[Path | None, typer.Argument(exists=True, dir_okay=False, help="A file of any format read.")] = None,
    text: Annotated[str | None, typer.Option(help="A text, in place of a file.")] = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Show the roles, people and themes in a text or a file, and store nothing."""
    from mega_brain_dagster.api.entities import analyze_themes, detect_people_in_text, detect_roles_in_text
    from mega_brain_dagster.detection.vocabulary import load_vocabulary

    if (file is None) == (text is None):
        raise UsageError('Give either a file or --text "...".')
    text = _text_of(file) if file else text or ""
    found = detect_roles_in_text(text, registry={}) | detect_people_in_text(text, registry={})
    found |= analyze_themes(text, registry={})
    if as_json:
        print_json(found)
        return
    roles = [role | {"count": len(role["spans"]), "first": role["contexts"][0]} for role in found["roles_detected"]]
    columns = {"role": "Role", "detection_type": "Level", "weight": "Weight", "count": "Mentions", "first": "First"}
    print_table(sorted(roles, key=lambda role: -role["count"]), columns, empty="No roles.")
    say(f"\nPeople: {', '.join(person['name'] for person in found['people_detected']) or 'none'}")
    known = load_vocabulary(Home.locate(home)).taxonomy.themes
    themes = (f"{known[theme['theme_code']].title} ({theme['confidence']:.2f})" for theme in found["themes_detected"])
    say(f"Themes: {', '.join(themes) or 'none'}")


def _text_of(file: Path) -> str:
    from mega_brain_dagster.sources.inbox import fetch
    from mega_brain_dagster.sources.reader import Unreadable

    content = fetch(file.parent, file.name)
    try:
        sources = content.read()
    except Unreadable as refusal:
        raise MegaBrainError(f"{file}: {refusal}") from None
    chunks = (chunk for source in sources for chunk in source.chunks)
    return "\n\n".join(f"{chunk.speaker}: {chunk.text}" if chunk.speaker else chunk.text for chunk in chunks)


@app.command(epilog='Example: mega-brain normalize person "alex hormozi"')
def normalize(
    entity_type: Annotated[EntityType, typer.Argument(metavar="TYPE", help="person, role, theme or concept.")],
    name: Annotated[str, typer.Argument(help="The name as it was written.")],
    domain: Annotated[str | None, typer.Option(help="A domain, such as SALES, whose entities are favoured.")] = None,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Show which entity a name resolves to, and store nothing."""
    from mega_brain_dagster.api.entities import normalize_entity
    from mega_brain_dagster.exchange.registry_dict import registry_dict

    known = {}
    if Home.locate(home).registry.exists():
        with shown_registry(private=private) as registry:
            known = registry_dict(registry)
    result = normalize_entity(name, entity_type, known, domain_hint=domain)
    if as_json:
        print_json(result)
        return
    shown = {"Input": repr(name), "Type": entity_type, "Canonical": repr(result["canonical"])}
    shown |= {"Match": result["match_type"], "Score": f"{result['score']:.4f}", "Created": result["created"]}
    for label, value in (shown | {"Review": result["needs_review"]}).items():
        say(f"{label + ':':<12}{value}")


@vocabulary.command("import", epilog="Example: mega-brain vocabulary import titles.csv")
def import_vocabulary(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A CSV file with a column of titles.")],
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Add the job titles in a CSV file to the roles that are known."""
    from mega_brain_dagster.detection.imported_titles import import_titles

    result = import_titles(Home.locate(home), file.read_bytes(), dry_run=dry_run)
    if as_json:
        print_json(result)
        return
    added = f"{'Would add' if dry_run else 'Added'} {count_of(result.added, 'title')} to {result.path}"
    say(f"{added}; {result.already_known:,} were known already.")
    if result.skipped:
        some = ", ".join(result.skipped[:5])
        note(f"Left out, as no title or as an everyday word: {len(result.skipped):,}, such as {some}.")
    if result.added and not dry_run:
        note("The next run scans every source again with them.")
