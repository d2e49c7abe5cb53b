"""The roots of the pipeline: what people edit or add to, each with a hash of its content as its version."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property

from mega_brain_dagster.core.files import checksums
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.settings import HomeSettings, load_settings
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.detection.vocabulary import Vocabulary, load_vocabulary
from mega_brain_dagster.evidence.listing import hash_inbox
from mega_brain_dagster.evidence.manifest import Listing
from mega_brain_dagster.insights.store import stored_files
from mega_brain_dagster.registry.decisions import Decisions
from mega_brain_dagster.registry.journal import CHECKPOINT, JournalEntry, in_force, read_journal
from mega_brain_dagster.registry.policy import Policy, load_policy

INBOX, TRANSCRIPTS = "inbox_sources", "transcripts"
ROOTS = {
    INBOX: "The inbox has changed.",
    TRANSCRIPTS: "A recording or its transcript has changed.",
    "vocabulary": "The vocabulary has changed.",
    "policy": "A threshold or a layer rule has changed.",
    "journal": "A decision is not applied yet.",
    "readings": "The stored insights have changed.",
    "settings": "A setting or a template has changed.",
}
"""Each root's name, with what a user is told when it has changed."""


class Roots:
    """The roots at one moment. Each is read once, when first needed, so its version is that of what the steps use."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self._versions: dict[str, str] = {}

    @cached_property
    def listing(self) -> Listing:
        """Return the inbox's files with the keys of their contents. Parsing replaces it with what it really read."""
        return hash_inbox(self.home)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """Return the roles, themes and names to look for."""
        return load_vocabulary(self.home)

    @cached_property
    def policy(self) -> Policy:
        """Return the thresholds and layer rules."""
        return load_policy(self.home)

    @cached_property
    def journal(self) -> Sequence[JournalEntry]:
        """Return every entry of the journal."""
        return read_journal(self.home)

    @cached_property
    def decisions(self) -> Decisions:
        """Return the journal's entries that shape the registry."""
        return Decisions.of(self.journal)

    @cached_property
    def settings(self) -> HomeSettings:
        """Return the home's settings."""
        return load_settings(self.home)

    @cached_property
    def readings(self) -> dict[str, int]:
        """Return the checksum of each file in `insights/`. The step that moves or deletes one notes that here."""
        return stored_files(self.home)

    def version(self, name: str) -> str:
        """Return the version of a root, or of the part of it that a step needs alone, such as `policy.names`."""
        if name == INBOX:
            files = list(self.listing.files)
            # A recording counts here by its own content, so that transcribing it changes `transcripts` alone.
            own = [f._replace(key=f.recording, status=None, reason=None) if f.recording else f for f in files]
            return Listing.of(own).state if own != files else self.listing.state
        if name == TRANSCRIPTS:
            return Listing.of([file for file in self.listing.files if file.recording]).state
        if name == "readings":
            return digest(json.dumps(self.readings, sort_keys=True))
        if name not in self._versions:
            self._versions |= self._observe(name.partition(".")[0])
        return self._versions[name]

    def _observe(self, root: str) -> Mapping[str, str]:
        if root == "vocabulary":
            return {root: self.vocabulary.digest}
        if root == "policy":
            counting = self.policy.config.model_dump_json(include={"counting", "weights"})
            return {
                root: self.policy.version,
                "policy.counting": digest(self.policy.layers.model_dump_json(), counting),
                "policy.names": digest(self.policy.bands.model_dump_json()),
            }
        if root == "journal":
            standing = [(e.id, e.kind, e.data) for e in in_force(self.journal) if e.kind != CHECKPOINT]
            on_names = self.decisions.on_names, self.decisions.imported, self.decisions.registered
            return {
                root: digest(*map(repr, self.journal)),
                "journal.names": digest(repr(on_names)),
                "journal.standing": digest(json.dumps(standing)),
                "journal.tables": self.decisions.digest,
            }
        config = self.home.config
        files = checksums(config, [config / "cells.yaml", *config.glob("templates/[!.]*")])
        documents = digest(self.settings.documents.model_dump_json(), json.dumps(files))
        search = digest(self.settings.recall.embedding_model or "")
        return {root: digest(documents, search), "settings.documents": documents, "settings.search": search}
