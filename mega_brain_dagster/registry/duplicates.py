"""Each source's status and id, and which of its chunks count: copies, versions and repeated text count once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np
import pyarrow as pa

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.records import Layer
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.language.figures import FIGURE_SIGN
from mega_brain_dagster.registry.build import Build
from mega_brain_dagster.registry.descriptions import Claim, describe_sources
from mega_brain_dagster.registry.source_layers import file_layers
from mega_brain_dagster.registry.versions import (
    Candidate,
    alike_but_for_figures,
    compare_versions,
    group_versions,
    mostly_shared,
    short_namesakes,
)

_SAMPLE_REASON = "It is the invented sample, which never mixes with real material. You may delete inbox/sample."
_ID_LENGTH, _SUFFIX_LENGTH = 8, 4
_TURNS = 8
"""From this richness on, a source has speakers or times."""
_FEWEST_WORDS = 30
_GRAMS_AT_ONCE = 20_000_000


@dataclass(slots=True)
class _SourceRow:
    """One row of the table `sources`, while its status and id are worked out."""

    path: str
    layer: Layer
    wanted_id: str
    status: str = "indexed"
    reason: str | None = None
    evidence: Row = field(default_factory=dict)
    original: "_SourceRow | None" = None
    newest: "_SourceRow | None" = None
    """The newest of its versions, if it has any."""
    version_rank: int | None = None
    source_id: str = ""
    warnings: list[str] = field(default_factory=list)

    @property
    def is_sample(self) -> bool:
        return self.path.startswith("sample/") and self.wanted_id.startswith("SAMPLE-")

    @property
    def key(self) -> int:
        return int(self.evidence["source_key"])

    @property
    def preference(self) -> tuple[object, ...]:
        """The sort key that picks which copy is kept: the least private, then the richest, then the latest."""
        facts = self.evidence
        day = int(re.sub(r"\D", "", facts["date"] or "")[:8].ljust(8, "0"))
        return self.layer, -facts["richness"], -facts["word_count"], -day, len(self.path), self.path, facts["part"]

    def set_aside(self, original: "_SourceRow") -> None:
        """Make this source a duplicate of another, which has all of its words."""
        self.status, self.original = "duplicate", original
        is_whole = self.evidence["speech_hash"] == original.evidence["speech_hash"]
        relation = "says the same as" if is_whole else "says nothing that is not in"
        self.reason = f"It {relation} {original.path}, which is counted. Nothing needs doing."


def count_once(build: Build) -> None:
    """Give each file its layer and status, and mark the copies and repeated chunks, which count once."""
    accounts = list(_source_rows(build))
    if any(account.status == "indexed" and not account.is_sample for account in accounts):
        for account in accounts:
            if account.is_sample:
                account.status, account.reason, account.evidence = "skipped", _SAMPLE_REASON, {}
    accounts = [account for account in accounts if account.layer <= build.inputs.ceiling]
    ranked = sorted((account for account in accounts if account.evidence), key=lambda account: account.preference)
    _set_aside_copies(build, ranked)
    _compare_near_copies(build, [a for a in ranked if a.status == "indexed" and a.evidence["kind"] == "prose"])
    for account in ranked:
        if account.original and account.original.original:
            account.set_aside(account.original.original)

    _give_ids(accounts)
    _put_sources(build, accounts)
    build.script("speakers")
    build.script("repeats", **build.inputs.policy.config.counting.model_dump())


def _set_aside_copies(build: Build, ranked: Sequence[_SourceRow]) -> None:
    """Make each source a duplicate that has the same words, and the same signs on its figures, as one before it."""
    same_words: defaultdict[str, list[_SourceRow]] = defaultdict(list)
    for account in ranked:
        same_words[account.evidence["speech_hash"]].append(account)
    groups = [group for group in same_words.values() if len(group) > 1]
    texts = _texts(build, (a.key for group in groups if len({a.key for a in group}) > 1 for a in group))
    for group in groups:
        first_with: dict[tuple[str, ...], _SourceRow] = {}
        for account in group:
            signs = tuple(re.findall(FIGURE_SIGN, "\n".join(texts[account.key])))
            if (first := first_with.setdefault(signs, account)) is not account:
                account.set_aside(first)


def _compare_near_copies(build: Build, prose: Sequence[_SourceRow]) -> None:
    """Find the versions among these sources, and make the tables `standing` and `version_chunks`.

    A version that has nothing of its own, such as an excerpt, becomes a duplicate.
    """
    accounts = {account.key: account for account in prose}
    ranks = {key: rank for rank, key in enumerate(accounts)}
    build.put("ranked_prose", [(rank, key) for key, rank in ranks.items()], rank=int, source_key=int)
    _put_repeated_grams(build)
    build.script("near_copies", fewest_words=_FEWEST_WORDS, **build.inputs.policy.config.counting.model_dump())
    groups, texts = _version_groups(build, [_candidate(account) for account in prose])

    # The versions of one text take each other's turns, so that the newest is counted first.
    turns, families, shared = dict(ranks), dict(ranks), []
    for group in groups:
        versions = list(compare_versions(group, texts))
        newest = accounts[versions[0].key]
        kept = [v for v in versions if not v.adds_nothing or accounts[v.key].layer < newest.layer]
        for version in versions:
            if version not in kept:
                accounts[version.key].set_aside(newest)
        for version, turn in zip(kept, sorted(ranks[v.key] for v in kept), strict=True):
            turns[version.key], families[version.key] = turn, ranks[newest.key]
            shared += [(version.key, chunk.ordinal, *(chunk.revised_by or (None, None))) for chunk in version.shared]
            if len(kept) > 1:
                accounts[version.key].newest, accounts[version.key].version_rank = newest, version.rank
    standing = [(ranks[a.key], a.key, turns[a.key], families[a.key]) for a in prose if a.status == "indexed"]
    build.put("standing", standing, rank=int, source_key=int, turn=int, family=int)
    build.put("version_chunks", shared, source_key=int, ordinal=int, newer_key=int, newer_ordinal=int)


def _version_groups(
    build: Build, sources: Sequence[Candidate]
) -> tuple[list[list[Candidate]], Mapping[int, Sequence[str]]]:
    """Return the sets of versions among these ranked sources, and the texts of their chunks by source key."""
    if not build.inputs.policy.config.counting.set_aside_near_copies:
        return [], {}
    dated = [source.key for source in sources if source.is_short and source.day and not source.has_turns]
    pairs, namesakes = list(alike_but_for_figures(_texts(build, dated))), list(short_namesakes(sources))
    for row in build.rows("FROM source_overlaps ORDER BY rank, original"):
        one, other = sources[row["rank"]], sources[row["original"]]
        if row["is_near_copy"]:
            pairs.append((one.key, other.key))
        elif one.name == other.name:
            namesakes.append((one.key, other.key))
    texts = _texts(build, (key for pair in (*pairs, *namesakes) for key in pair))
    pairs += [(one, other) for one, other in namesakes if mostly_shared(texts[one], texts[other])]
    return group_versions(sources, pairs), texts


def _candidate(account: _SourceRow) -> Candidate:
    declared = (account.evidence[name] for name in ("title", "date", "declared_id", "word_count"))
    title, date, declared_id, word_count = declared
    has_turns = account.evidence["richness"] >= _TURNS
    return Candidate(account.key, account.path, title, date, declared_id, word_count, has_turns)


def _texts(build: Build, keys: Iterable[int]) -> Mapping[int, Sequence[str]]:
    """Return the texts of the chunks of these sources, in order. Any other key gives none."""
    texts: defaultdict[int, list[str]] = defaultdict(list)
    if wanted := ", ".join(map(str, set(keys))):
        sql = f"SELECT source_key, text FROM evidence_chunks WHERE source_key IN ({wanted}) ORDER BY ordinal"
        for key, text in build.connection.execute(sql).fetchall():
            texts[key].append(text)
    return texts


def _put_repeated_grams(build: Build) -> None:
    """Make the table `repeated_grams`, of the fingerprints that occur more than once.

    Sorting finds them several times as fast as GROUP BY. Very many are taken in parts, to bound the memory.
    """
    build.connection.execute("CREATE TABLE repeated_grams (gram UBIGINT)")
    parts = build.rows("SELECT count(*) AS n FROM evidence_fingerprints")[0]["n"] // _GRAMS_AT_ONCE + 1
    for part in range(parts):
        sql = f"SELECT gram FROM evidence_fingerprints WHERE gram % {parts} = {part}"
        grams = np.sort(build.connection.execute(sql).fetchnumpy()["gram"])
        repeated = np.unique(grams[1:][grams[1:] == grams[:-1]])
        build.connection.from_arrow(pa.table({"gram": repeated})).insert_into("repeated_grams")


def _source_rows(build: Build) -> Iterator[_SourceRow]:
    """Yield a row for each source in the inbox, and one for each file that gave none."""
    layers = file_layers(build)
    refusals = {row["key"]: row for row in build.rows("FROM evidence_refusals")}
    sources: dict[str | None, list[Row]] = {}
    wanted = "key, part, source_key, kind, declared_id, speech_hash, word_count, richness, url, title, date, warnings"
    for row in build.rows(f"SELECT {wanted} FROM evidence_sources ORDER BY key, part"):
        sources.setdefault(row["key"], []).append(row)
    for file in build.inputs.listing.files:
        for source in sources.get(file.key, ()):
            ruling = layers[file.path, source["part"]]
            declared = re.sub(r"\s+", " ", source["declared_id"] or "").strip()
            wanted_id = declared or f"s{source['speech_hash'][:_ID_LENGTH]}"
            yield _SourceRow(file.path, ruling.layer, wanted_id, evidence=source, warnings=ruling.warnings)
        if file.key not in sources:
            refusal = refusals.get(file.key, {"status": file.status, "reason": file.reason})
            source_id = f"s{(file.key or digest(file.path))[:_ID_LENGTH]}"
            yield _SourceRow(file.path, layers[file.path, 0].layer, source_id, refusal["status"], refusal["reason"])


def _give_ids(accounts: Sequence[_SourceRow]) -> None:
    """Give each source a unique id. Where indexed sources declare the same one, each gets a suffix from its words.

    So no citation passes from one file to another. A more private source never takes the bare id from a less
    private one, whose citations must be the same under every ceiling.
    """
    ordered = sorted(accounts, key=lambda a: (a.layer, a.status != "indexed", a.path, a.evidence.get("part", 0)))
    claims: defaultdict[str, list[_SourceRow]] = defaultdict(list)
    for account in ordered:
        if account.status == "indexed" and account.evidence["declared_id"]:
            claims[account.wanted_id].append(account)
    for wanted, (first, *others) in claims.items():
        for account in (first, *others) if others else ():
            if (rival := others[0] if account is first else first).layer <= account.layer:
                account.source_id = f"{wanted}~{account.evidence['speech_hash'][:_SUFFIX_LENGTH]}"
                account.warnings.append(
                    f"{rival.path} declares the id {wanted} too, so this is {account.source_id}. Give each its own."
                )
    taken: set[str] = set()
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for account in ordered:
        wanted = account.source_id = account.source_id or account.wanted_id
        while account.source_id in taken or (account.status != "indexed" and account.source_id in claims):
            account.source_id = f"{wanted}~{next(numbers[wanted])}"
        taken.add(account.source_id)


def _put_sources(build: Build, accounts: list[_SourceRow]) -> None:
    """Make the table `accounts`: each source's id and status, and the title, date and link that can be trusted."""
    entries = {file.path: file.entry for file in build.inputs.listing.files}
    works = [(kept.newest or kept).source_id for kept in (a.original or a for a in accounts)]
    claims = [
        Claim(a.path, a.evidence, entries[a.path], work, a.status == "indexed")
        for a, work in zip(accounts, works, strict=True)
    ]
    rows = [
        (
            *(a.source_id, a.path, a.status, a.reason, a.layer, shown.title, shown.date, shown.url),
            *(a.original and a.original.source_id, a.newest and a.newest.source_id, a.version_rank),
            *(shown.warnings + a.warnings, a.evidence.get("source_key")),
        )
        for a, shown in zip(accounts, describe_sources(claims), strict=True)
    ]
    texts = ("source_id", "path", "status", "reason", "layer", "title", "date", "url", "duplicate_of", "version_of")
    build.put("accounts", rows, **dict.fromkeys(texts, str), version_rank=int, warnings=list, source_key=int)
