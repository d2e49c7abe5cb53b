"""A person's corrections to names and quotes. Each is checked against the registry, and returned as a `Decision`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mega_brain_dagster.cells.actions import Json
from mega_brain_dagster.core.database import Row, parquet_files
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.records import ENTITY_TYPES, EntityType
from mega_brain_dagster.core.text import count_of, text_hash, words
from mega_brain_dagster.documents.markdown import unescape
from mega_brain_dagster.passages.facets import facets_of
from mega_brain_dagster.registry.alignment import sketch
from mega_brain_dagster.registry.citations import follow_citation
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.decisions import Decisions
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.journal import JournalEntry, in_force, read_journal
from mega_brain_dagster.registry.lookup import Titles, UnknownEntityError, find_entity
from mega_brain_dagster.registry.name_forms import format_name, name_key, without_place
from mega_brain_dagster.registry.named_methods import named_methods
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.triggers import refuse_theme

_FEWEST_QUOTE_WORDS = 3
_SHOWN_CHARACTERS = 70
_CHUNK = "SELECT c.*, s.path, s.layer FROM chunks c JOIN sources s USING (source_id) WHERE chunk_id = ?"
_SUBJECT_OF = """
    SELECT e.entity_type, e.canonical FROM entities e
    JOIN triggers t ON t.entity_type = e.entity_type AND t.subject = e.canonical AND t.tier = 'established'
        AND e.entity_type <> 'concept'
    JOIN mentions m ON m.entity_type = e.entity_type AND m.canonical = e.canonical AND m.chunk_id = $id
    WHERE t.refusal IS NULL AND (e.entity_type <> 'person' OR m.detection_type = 'speaker')
    GROUP BY e.entity_type, e.canonical
    ORDER BY list_position(['role', 'theme', 'person'], e.entity_type), count(*) DESC, min(m.start_offset), e.canonical
"""
_LAST_EXPLANATIONS = """
    SELECT canonical FROM quotes WHERE entity_type = 'concept' AND facet = 'method'
    GROUP BY canonical HAVING bool_and(text_hash IN (SELECT unnest(?::VARCHAR[]))) ORDER BY canonical
"""
_QUOTES_LEFT = """
    WITH own AS (
        SELECT entity_type, coalesce(job, canonical) AS canonical, text_hash, is_good, text_hash IN $gone AS is_gone
        FROM quotes LEFT JOIN jobs ON entity_type = 'role' AND role = canonical WHERE is_good OR entity_type = 'person'
    )
    SELECT o.entity_type, canonical, count(DISTINCT text_hash) AS quote_count,
        count(DISTINCT text_hash) FILTER (NOT is_gone) AS quotes_left,
        bool_or(is_good) AND NOT bool_or(is_good AND NOT is_gone) AS loses_good,
        canonical IN (SELECT person FROM voices WHERE rank <= $rank AND chunk_count >= $chunks) AS is_top_voice
    FROM own o JOIN triggers t ON t.entity_type = o.entity_type AND t.subject = o.canonical
    WHERE t.tier = 'established' AND t.refusal IS NULL GROUP BY 1, 2 HAVING bool_or(is_gone) ORDER BY 1, 2
"""


@dataclass(frozen=True, slots=True)
class Decision:
    """A journal entry that is not written yet."""

    kind: str
    summary: str
    data: Json
    warning: str | None = None
    """A loss that the user is told of before the decision is taken."""
    from_history: bool = False
    """Whether its summary repeats the journal or the logs, which may name what is private."""


def merge(registry: Registry, name: str, into: str, entity_type: EntityType | None = None) -> Decision:
    """Return the decision that makes one entity an alias of another of its type."""
    one, other = _pair(registry, name, into, entity_type)
    if one["canonical"] == other["canonical"]:
        raise MegaBrainError(f"{name} and {into} are already one {one['entity_type']}, {one['canonical']}.")
    return on_pair(registry, "merge", one["entity_type"], one["canonical"], other["canonical"])


def on_pair(registry: Registry, kind: str, entity_type: EntityType, name: str, other: str, **more: object) -> Decision:
    """Return the decision that merges or separates two entities, given by their canonical names."""
    names = _named(registry, entity_type, name=name, other=other)
    titles = Titles(registry)
    one, two = titles.of(entity_type, name), titles.of(entity_type, other)
    summary = f"Merge {one} into {two}" if kind == "merge" else f"Keep {one} apart from {two}"
    return Decision(kind, summary, names | more)


def split(registry: Registry, name: str, entity_type: EntityType | None = None) -> Decision:
    """Return the decision that takes one name out of its entity, and keeps it apart from each of the other names."""
    entity = find_entity(registry, name, entity_type)
    kind, canonical = entity["entity_type"], entity["canonical"]
    linked = "SELECT DISTINCT unnest([name, other]) FROM merges WHERE entity_type = ? AND canonical = ? ORDER BY 1"
    if not (members := registry.column(linked, [kind, canonical])):
        raise MegaBrainError(f"{canonical} was not merged from several names, so there is nothing to split.")
    key = name_key(_original(in_force(read_journal(registry.home)), kind, name), kind)
    if not (own := next((member for member in members if name_key(member, kind) == key), None)):
        raise MegaBrainError(f"{name!r} is only a spelling of {canonical}. You can split off {' or '.join(members)}.")
    others = [member for member in members if member != own]
    speakers = _speakers(registry, kind, canonical, {"name": own})
    parts = [
        {"other": other, "speakers": speakers | _speakers(registry, kind, canonical, {"other": other})}
        for other in others
    ]
    data = {"entity_type": kind, "name": own, "parts": parts}
    return Decision("separate", f"Split {own} from {', '.join(others)}", data)


def rename(registry: Registry, name: str, new_name: str, entity_type: EntityType | None = None) -> Decision:
    """Return the decision that shows an entity under a new name. A name that another entity has is refused."""
    entity = find_entity(registry, name, entity_type)
    kind, canonical = entity["entity_type"], entity["canonical"]
    if not words(new_name) or not (new := format_name(new_name, kind)):
        raise UsageError(f"{new_name!r} is not a name: it has no letter or digit.")
    if new == canonical:
        raise MegaBrainError(f"The {kind} {canonical} already has that name.")
    holder = _find(registry, new, kind)
    if holder and holder["canonical"] != canonical:
        raise MegaBrainError(f"{new} already names the {kind} {holder['canonical']}. `mega-brain merge` joins the two.")
    return Decision("rename", f"Rename {canonical} to {new}", _named(registry, kind, name=canonical) | {"other": new})


def ignore(registry: Registry, name: str, entity_type: EntityType | None = None) -> Decision:
    """Return the decision that leaves an entity out of the registry and the documents."""
    entity = find_entity(registry, name, entity_type)
    kind, canonical = entity["entity_type"], entity["canonical"]
    summary = f"Ignore the {kind} {Titles(registry).of(kind, canonical)}"
    return Decision("ignore", summary, _named(registry, kind, name=canonical))


def exclude(registry: Registry, quote: str) -> Decision:
    """Return the decision that excludes the quotes of a cited chunk, or the quotes that hold the given words."""
    citation, changed = _present_citation(registry, quote)
    if chunk := registry.texts([citation]).get(citation):
        texts = [chunk, *registry.column("SELECT text FROM quotes WHERE chunk_id = ?", [citation])]
        texts += [context for context in _contexts(registry, citation) if context in chunk]
        hashes = {text_hash(text): sketch(text) for text in texts}
        summary = f"Exclude the quotes of {citation}"
        standing = in_force(read_journal(registry.home))
        earlier = next((entry for entry in standing if entry.data.get("citation") == citation), None)
        if earlier and hashes.keys() <= {part["text_hash"] for part in earlier.data["parts"]}:
            raise MegaBrainError(f"{citation} is already excluded, by decision {earlier.id}.")
        named = {"citation": citation}
    else:
        found = _quotes_holding(registry, unescape(quote))
        hashes, named = {row["text_hash"]: sketch(row["text"]) for row in found}, {"found_in": found[0]["chunk_id"]}
        text = min((row["text"] for row in found), key=len)
        summary = f'Exclude the quote "{text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"}"'
    data = {**named, "parts": [{"text_hash": key, "sketch": hashes[key]} for key in sorted(hashes)]}
    return Decision("exclude", summary, data, " ".join(filter(None, (changed, _loss(registry, hashes)))) or None)


def pin(
    registry: Registry,
    citation: str,
    subject: str | None = None,
    facet: str | None = None,
    entity_type: EntityType | None = None,
) -> Decision:
    """Return the decision that puts a chunk in a subject's documents: by default, in those of its main subject."""
    citation, changed = _present_citation(registry, citation)
    if not (chunk := registry.texts([citation]).get(citation)):
        raise MegaBrainError(f"No chunk is cited as {citation!r}. Take the citation from an answer or a document.")
    [facts] = registry.rows(_CHUNK, [citation])
    if facts["has_secret"] or Exclusions.of(registry.home).cover(chunk):
        held = "a key or a password" if facts["has_secret"] else "an excluded quote"
        raise MegaBrainError(f"{citation} holds {held}, so it cannot be pinned.")
    if not (
        found := [find_entity(registry, subject, entity_type)]
        if subject
        else registry.rows(_SUBJECT_OF, {"id": citation})
    ):
        raise UsageError(f"{citation} names no subject that has a document. Say where it belongs, with --to NAME.")
    kind, canonical = found[0]["entity_type"], found[0]["canonical"]
    title = Titles(registry).of(kind, canonical)
    if kind == "concept":
        raise UsageError(f"{title} is a concept, whose page takes no pins. Give a role, a theme or a person.")
    if kind == "person" and facts["person"] != canonical:
        raise UsageError(f"{title} does not speak in {citation}, and a person's documents hold only their own words.")
    if facet not in (None, *facets_of(kind)):
        raise UsageError(f"--facet is {facet!r}, but for a {kind} it must be one of {', '.join(facets_of(kind))}.")
    standing = in_force(read_journal(registry.home))
    data = {
        "entity_type": kind,
        "name": _original(standing, kind, canonical),
        "text_hash": text_hash(chunk),
        "facet": facet,
    }
    if earlier := next((e for e in standing if e.kind == "pin" and data.items() <= e.data.items()), None):
        raise MegaBrainError(f"{citation} is already pinned to {title}, by decision {earlier.id}.")
    established = "SELECT 1 FROM triggers WHERE entity_type = ? AND subject = ? AND tier = 'established'"
    warning = (
        None
        if registry.value(established, [kind, canonical])
        else f"{title} has no document yet. The pin waits for one."
    )
    if facts["layer"] == "L3":
        warning = f"{citation} is private, so no shared document shows it."
    marks = {"word_count": facts["word_count"], "sketch": sketch(chunk), "source": [facts["source_id"], facts["path"]]}
    return Decision(
        "pin", f"Pin {citation} to {title}", data | marks, " ".join(filter(None, (changed, warning))) or None
    )


def _present_citation(registry: Registry, given: str) -> tuple[str, str | None]:
    """Return the citation that a given one has become, with a warning if it has stood for other words."""
    citation = given.strip().strip("[]`")
    trails = follow_citation(registry, citation)
    now = citation if not trails or registry.rows(_CHUNK, [citation]) else trails[0].citation or citation
    if any(trail.changed or trail.citation != now for trail in trails):
        return now, f"The text has changed, and this decides on the words that {now} has now. See `mega-brain show`."
    return now, None


def _contexts(registry: Registry, citation: str) -> list[str]:
    """Return the questions and lead-ins that are shown above the passages just after a chunk."""
    files = registry.passage_files
    if not files:
        return []
    sql = f"""SELECT DISTINCT ltrim(unnest([p.context, p.lead_in]), '…') FROM {parquet_files(files)} p
        JOIN sources USING (source_key) JOIN chunks c USING (source_id)
        WHERE c.chunk_id = ? AND p.ordinal - c.ordinal BETWEEN 1 AND 3"""
    return [
        context for context in registry.column(sql, [citation]) if context and len(words(context)) > _FEWEST_QUOTE_WORDS
    ]


def _loss(registry: Registry, hashes: Mapping[str, str]) -> str | None:
    """Say which documents would be retired without these quotes, and those excluded since the build."""
    policy, titles = load_policy(registry.home), Titles(registry)
    agents, person = policy.config.agents, policy.dossiers.person
    bars = {"role": agents.min_quotes, "theme": max(agents.min_quotes, 1), "person": agents.min_expert_quotes}
    sketches = {**Decisions.of(read_journal(registry.home)).excluded_quotes, **hashes}
    gone = list(sketches)
    losses = []
    for row in registry.rows(_QUOTES_LEFT, {"rank": person.top_voices, "chunks": person.min_chunks, "gone": gone}):
        if row["entity_type"] == "concept":
            continue
        kind, title, bar = row["entity_type"], titles.of(row["entity_type"], row["canonical"]), bars[row["entity_type"]]
        if kind == "person" and not row["is_top_voice"] and row["quotes_left"] < person.min_own_quotes:
            lost = "dossier and the agent file" if row["quote_count"] >= bar else "dossier"
            losses.append(f"This retires the {lost} of {title}: it needs {count_of(person.min_own_quotes, 'quote')}.")
        elif kind == "theme" and refuse_theme(row["quotes_left"]) and not refuse_theme(row["quote_count"]):
            losses.append(f"This retires the documents of {title}. {refuse_theme(row['quotes_left'])}")
        elif row["quotes_left"] < bar <= row["quote_count"]:
            losses.append(f"This retires the agent file of {title}: it needs {count_of(bar, 'quote')}.")
        elif kind == "person" and row["loses_good"]:
            lost = "agent file" if row["is_top_voice"] else "dossier and the agent file"
            losses.append(f"This retires the {lost} of {title}: it needs a good quote.")
    if frameworks := _lost_frameworks(registry, sketches):
        losses.append(f"This retires the page of {' and '.join(frameworks)}: nothing else explains it.")
    remedy = "`mega-brain undo` brings it back, and so does a `mega-brain pin` of another passage."
    return " ".join([*losses, remedy]) if losses else None


def _lost_frameworks(registry: Registry, sketches: Mapping[str, str | None]) -> list[str]:
    """Return the frameworks that neither a quote nor an insight would explain without these passages."""
    quoted = set(registry.column("SELECT canonical FROM frameworks"))
    lost = {method.canonical for method in named_methods(registry)} - quoted
    lost.update(registry.column(_LAST_EXPLANATIONS, [list(sketches)]))
    return sorted(lost - {method.canonical for method in named_methods(registry, Exclusions(sketches))})


def _quotes_holding(registry: Registry, text: str) -> list[Row]:
    """Return the quotes that hold these words. Too few words, or words that fit several passages, are refused."""
    if len(wanted := words(text)) < _FEWEST_QUOTE_WORDS or " " not in text.strip():
        raise UsageError(
            f"{text!r} is not a citation in the registry, and is too short for a quote. "
            f"Give the citation as documents show it, or at least {_FEWEST_QUOTE_WORDS} of the quote's words."
        )
    phrase = f" {' '.join(wanted)} "
    rows = registry.rows("SELECT DISTINCT chunk_id, text, text_hash FROM quotes ORDER BY ALL")
    of_insights = registry.rows("SELECT DISTINCT chunk_id, text FROM insight_quotes ORDER BY ALL")
    rows += [row | {"text_hash": text_hash(row["text"])} for row in of_insights]
    if not (found := [row for row in rows if phrase in f" {' '.join(words(row['text']))} "]):
        raise MegaBrainError("No quote holds these words, or it is already excluded. Try its citation.")
    hashes, chunks = {row["text_hash"] for row in found}, sorted({row["chunk_id"] for row in found})
    if len(chunks) > 1 and len(hashes) > 1 and text_hash(text) not in hashes:
        raise MegaBrainError(
            f"These words stand in {count_of(len(chunks), 'chunk')}, such as {', '.join(chunks[:3])}. "
            "Give more of the quote, or its citation."
        )
    return found


def _find(registry: Registry, name: str, entity_type: EntityType) -> Row | None:
    try:
        return find_entity(registry, name, entity_type)
    except UnknownEntityError:
        return None


def _pair(registry: Registry, name: str, other: str, entity_type: EntityType | None) -> tuple[Row, Row]:
    """Find two entities of one type by their names, since one name may be that of a role and of a theme."""
    one, two = find_entity(registry, name, entity_type), find_entity(registry, other, entity_type)
    if one["entity_type"] == two["entity_type"]:
        return one, two
    for kind in ENTITY_TYPES:
        if (first := _find(registry, name, kind)) and (second := _find(registry, other, kind)):
            return first, second
    raise MegaBrainError(
        f"{one['canonical']} is a {one['entity_type']} and {two['canonical']} is a {two['entity_type']}. "
        "Only entities of one type can be merged."
    )


def _named(registry: Registry, entity_type: EntityType, **entities: str) -> dict[str, object]:
    """Return the journal data that names these entities, each under its keyword, as the sources name them."""
    standing = in_force(read_journal(registry.home))
    names, speakers = dict[str, object](), dict[str, list[str]]()
    for side, canonical in entities.items():
        names[side] = name = without_place(_original(standing, entity_type, canonical))
        speakers |= _speakers(registry, entity_type, canonical, {side: name})
    return {"entity_type": entity_type, **names} | ({"speakers": speakers} if speakers else {})


def _speakers(
    registry: Registry, entity_type: EntityType, canonical: str, names: Mapping[str, str]
) -> dict[str, list[str]]:
    """Return a source for each bare first name of this entity, so that a decision reaches no namesake elsewhere."""
    sql = """SELECT [path, source_id] FROM mentions JOIN sources USING (source_id)
        WHERE entity_type = 'person' AND detection_type = 'speaker' AND canonical = ?
        ORDER BY contains(surface, ' '), path, source_id LIMIT 1"""
    bare = [side for side, name in names.items() if entity_type == "person" and " " not in name]
    return dict.fromkeys(bare, source) if bare and (source := registry.value(sql, [canonical])) else {}


def _original(standing: Sequence[JournalEntry], entity_type: EntityType, name: str) -> str:
    """Return the name that sources use for a renamed entity, so that a decision on it outlives the rename."""
    key = name_key(name, entity_type)
    renames = (e.data for e in reversed(standing) if e.kind == "rename" and e.data["entity_type"] == entity_type)
    return next((data["name"] for data in renames if name_key(data["other"], entity_type) == key), name)
