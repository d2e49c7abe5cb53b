"""Trying the detectors and the vocabulary, outside a run."""

from pathlib import Path
from typing import Annotated

import typer

from mega_brain_dagster.cli.options import EXCHANGE, EXPLAIN, DryRunOption, HomeOption, JsonOption, PrivateOption
from mega_brain_dagster.cli.output import note, print_json, print_table, say
from mega_brain_dagster.cli.reading import shown_registry
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import count_of

app = typer.Typer()
vocabulary = typer.Typer(
    no_args_is_help=True,
    help="Extend the vocabulary of roles.",
    epilog="Example: mega-brain vocabulary import titles.csv",
)
app.add_typer(vocabulary, name="vocabulary", rich_help_panel=EXCHANGE)


@app.command(rich_help_panel=EXPLAIN, epilog='Example: mega-brain detect --text "our closer handles the final call"')
def detect(
    file: Annotated[Path | None, typer.Argument(exists=True, dir_okay=False, help="A file of any format read.")] = None,
    text: Annotated[str | None, typer.Option(help="A text, in place of a file.")] = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Show the roles, people and themes in a text or a file, and store nothing."""
    from mega_brain_dagster.api.detection import analyze_themes, detect_people_in_text, detect_roles_in_text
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
    from mega_brain_dagster.sources.reading import Unreadable, read_file

    content = fetch(file.parent, file.name)
    try:
        sources = read_file(content.data, content.suffix, content.side_file)
    except Unreadable as refusal:
        raise MegaBrainError(f"{file}: {refusal}") from None
    chunks = (chunk for source in sources for chunk in source.chunks)
    return "\n\n".join(f"{chunk.speaker}: {chunk.text}" if chunk.speaker else chunk.text for chunk in chunks)


@app.command(rich_help_panel=EXPLAIN, epilog='Example: mega-brain normalize person "alex hormozi"')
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
