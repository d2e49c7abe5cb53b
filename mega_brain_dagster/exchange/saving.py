"""Saving what the Python functions found, as one journal entry that `undo` takes back."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.files import now
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType, Level
from mega_brain_dagster.core.text import count_of, digest, well_formed
from mega_brain_dagster.curation.apply import decide
from mega_brain_dagster.curation.drafts import Decision
from mega_brain_dagster.detection.secrets import secret_lines
from mega_brain_dagster.exchange.importing import cites_private
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.journal import in_force, read_journal
from mega_brain_dagster.registry.naming import format_name

_KIND = "register"
_NAMES_SHOWN = 3


@dataclass(frozen=True, slots=True)
class SavedMention:
    name: str
    alias: str | None = None
    level: Level = "direct"
    context: str | None = None


def save_mentions(
    home: Home,
    entity_type: EntityType,
    mentions: Sequence[SavedMention],
    source_id: str | None,
    *,
    text: str | None = None,
    domain_hint: str | None = None,
) -> None:
    """Journal the mentions, and publish. Those of a `text` are saved once for each source."""
    if not mentions:
        return
    if source_id and cites_private(home, [source_id]):
        raise UsageError(f"{source_id} is a private source, and what is saved is shared. Leave out auto_save.")
    origin = {"entity_type": entity_type, "source_id": source_id, "text_digest": text and digest(well_formed(text))}
    standing = (entry.data for entry in in_force(read_journal(home)) if entry.kind == _KIND)
    if text and any(origin.items() <= data.items() for data in standing):
        return
    private = _private_names(home, entity_type)
    mentions = [
        replace(m, name=format_name(m.alias, entity_type), alias=None) if m.alias and m.name in private else m
        for m in mentions
    ]
    has_secret = bool(text and secret_lines(text))
    parts = [
        asdict(m) | {"context": m.context and (m.name if has_secret else well_formed(m.context))} for m in mentions
    ]
    names = list(dict.fromkeys(mention.name for mention in mentions))
    summary = f"Register {', '.join(names[:_NAMES_SHOWN])} ({count_of(len(names), 'name')})"
    data = origin | {"domain_hint": domain_hint, "detected_at": now(), "parts": parts}
    decide(home, [Decision(_KIND, summary, data)])


def _private_names(home: Home, entity_type: EntityType) -> set[str]:
    """The names that only private sources have. What is saved is shared, so it keeps the caller's spelling of these."""
    if not home.registry.exists():
        return set()
    sql = "SELECT canonical FROM entities WHERE entity_type = ?"
    with open_registry(home, private=True) as whole, open_registry(home) as shared:
        return set(whole.column(sql, [entity_type])) - set(shared.column(sql, [entity_type]))
