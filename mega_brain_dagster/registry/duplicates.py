"""The stage that gives each file its status, and has copies and repeated text count once."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.records import Layer
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.registry.build import Build, Inputs, Stage
from mega_brain_dagster.registry.policy import Policy
from mega_brain_dagster.registry.quotes import is_video_id, video_id
from mega_brain_dagster.registry.source_layers import file_layers

_SAMPLE_REASON = "It is the invented sample, which never mixes with real material. You may delete inbox/sample."
_ID_LENGTH = 8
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
    source_id: str = ""
    warnings: list[str] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)
    """Which of "url" and "title" are in doubt."""

    @property
    def is_sample(self) -> bool:
        return self.path.startswith("sample/") and self.wanted_id.startswith("SAMPLE-")

    @property
    def preference(self) -> tuple[object, ...]:
        """The sort key that picks which copy is kept: the least private, as under a lower ceiling, then the richest."""
        facts = self.evidence
        return self.layer, -facts["richness"], -facts["word_count"], len(self.path), self.path, facts["part"]

    def copies(self, original: "_SourceRow") -> None:
        self.status, self.original = "duplicate", original.original or original
        if self.evidence["speech_hash"] == self.original.evidence["speech_hash"]:
            self.reason = f"It says the same as {self.original.path}, which is counted. Nothing needs doing."
        else:
            self.reason = (
                f"It is a near copy or an excerpt of {self.original.path}, which is counted. "
                "To count both, turn off counting.set_aside_near_copies in config/trigger_config.yaml."
            )


def _count(build: Build) -> None:
    accounts = list(_source_rows(build))
    if any(account.status == "indexed" and not account.is_sample for account in accounts):
        for account in accounts:
            if account.is_sample:
                account.status, account.reason, account.evidence = "skipped", _SAMPLE_REASON, {}
    accounts = [account for account in accounts if account.layer <= build.inputs.ceiling]
    ranked = sorted((account for account in accounts if account.evidence), key=lambda account: account.preference)
    counting = build.inputs.policy.config.counting

    first_with: dict[str, _SourceRow] = {}
    for account in ranked:
        if (first := first_with.setdefault(account.evidence["speech_hash"], account)) is not account:
            account.copies(first)
    distinct = list(first_with.values())
    rows = [(rank, a.evidence["source_key"]) for rank, a in enumerate(distinct) if a.evidence["kind"] == "prose"]
    build.put("ranked_prose", rows, rank=int, source_key=int)
    _put_repeated_grams(build)
    build.script("near_copies", fewest_words=_FEWEST_WORDS, **counting.model_dump())
    for copy in build.rows("FROM near_copies ORDER BY rank"):
        distinct[copy["rank"]].copies(distinct[copy["original"]])
    for account in ranked:
        if account.original and account.original.original:
            account.copies(account.original)

    _give_ids(accounts)
    _doubt_links([account for account in accounts if account.status == "indexed"])
    _put_sources(build, accounts)
    build.script("speakers")
    build.script("repeats", **counting.model_dump())
    build.script("roles", **build.inputs.policy.config.weights.model_dump())


def _put_repeated_grams(build: Build) -> None:
    """Sorting finds them several times as fast as GROUP BY. Very many are taken in parts, to bound the memory."""
    build.connection.execute("CREATE TABLE repeated_grams (gram UBIGINT)")
    parts = build.rows("SELECT count(*) AS n FROM evidence_fingerprints")[0]["n"] // _GRAMS_AT_ONCE + 1
    for part in range(parts):
        sql = f"SELECT gram FROM evidence_fingerprints WHERE gram % {parts} = {part}"
        grams = np.sort(build.connection.execute(sql).fetchnumpy()["gram"])
        repeated = np.unique(grams[1:][grams[1:] == grams[:-1]])
        build.connection.from_arrow(pa.table({"gram": repeated})).insert_into("repeated_grams")


def _source_rows(build: Build) -> Iterator[_SourceRow]:
    layers = file_layers(build)
    refusals = {row["key"]: row for row in build.rows("FROM evidence_refusals")}
    sources: dict[str | None, list[Row]] = {}
    wanted = "key, part, source_key, kind, declared_id, speech_hash, word_count, richness, url, title"
    for row in build.rows(f"SELECT {wanted} FROM evidence_sources ORDER BY key, part"):
        sources.setdefault(row["key"], []).append(row)
    for file in build.inputs.listing.files:
        for source in sources.get(file.key, ()):
            layer = layers[file.path, source["part"]].layer
            declared = re.sub(r"\s+", " ", source["declared_id"] or "").strip()
            yield _SourceRow(file.path, layer, declared or f"s{source['speech_hash'][:_ID_LENGTH]}", evidence=source)
        if file.key not in sources:
            refusal = refusals.get(file.key, {"status": file.status, "reason": file.reason})
            source_id = f"s{(file.key or digest(file.path))[:_ID_LENGTH]}"
            yield _SourceRow(file.path, layers[file.path, 0].layer, source_id, refusal["status"], refusal["reason"])


def _give_ids(accounts: list[_SourceRow]) -> None:
    """Give each source a unique id. Less private ones choose first, so a citation is the same under every ceiling."""
    holders: dict[str, _SourceRow] = {}
    suffixes: dict[str, Iterator[int]] = {}
    for account in sorted(accounts, key=lambda a: (a.layer, a.status != "indexed", a.path, a.evidence.get("part", 0))):
        wanted = account.source_id = account.wanted_id
        while account.source_id in holders:
            account.source_id = f"{wanted}~{next(suffixes.setdefault(wanted, count(2)))}"
        if account.source_id != wanted and account.status == "indexed":
            account.warnings.append(
                f"Its id {wanted} is taken by {holders[wanted].path}, so it is {account.source_id}. Give it its own."
            )
        holders[account.source_id] = account


def _doubt_links(accounts: list[_SourceRow]) -> None:
    """Withhold a video's link where its id is invalid, or where different files claim it; then its title, too."""
    claims: dict[str, list[_SourceRow]] = {}
    for account in accounts:
        if (video := video_id(account.evidence["url"])) is None:
            continue
        if is_video_id(video):
            claims.setdefault(video, []).append(account)
        else:
            account.withheld.append("url")
            account.warnings.append("Its video link has no valid id, so it is withheld. Copy the link again.")
    for rivals in claims.values():
        titles = Counter(account.evidence["title"] for account in rivals)
        paths = list(dict.fromkeys(account.path for account in sorted(rivals, key=lambda rival: rival.path)))
        for account in rivals if len(paths) > 1 else ():
            title = account.evidence["title"]
            account.withheld += ["url", "title"] if title and titles[title] > 1 else ["url"]
            account.warnings.append(
                f"{paths[account.path == paths[0]]} has other words and declares the same video, so "
                f"{'the link and title are' if 'title' in account.withheld else 'the link is'} withheld. "
                "Correct or remove the wrong link."
            )


def _put_sources(build: Build, accounts: list[_SourceRow]) -> None:
    rows = [
        (
            a.source_id,
            a.path,
            a.status,
            a.reason,
            a.layer,
            PurePosixPath(a.path).stem,
            a.original and a.original.source_id,
            a.warnings,
            a.withheld,
            a.evidence.get("source_key"),
        )
        for a in accounts
    ]
    texts = dict.fromkeys(("source_id", "path", "status", "reason", "layer", "file_name", "duplicate_of"), str)
    build.put("accounts", rows, **texts, warnings=list, withheld=list, source_key=int)


def counting_rules(policy: Policy) -> str:
    """The part of the policy that this stage depends on, as a hash."""
    return digest(policy.layers.model_dump_json(), policy.config.model_dump_json(include={"counting", "weights"}))


def _reads(inputs: Inputs) -> object:
    files = [(file.path, file.key, file.status, file.reason) for file in inputs.listing.files]
    return inputs.manifest.extractor, files, counting_rules(inputs.policy), inputs.ceiling


COUNTING = Stage("counting", ("counted_sources", "counted_chunks", "role_mentions"), _count, reads=_reads)
