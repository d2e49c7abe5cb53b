"""Grows a sentence into an excerpt that can be understood alone, or finds that it cannot be."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mega_brain_dagster.detection.passages.cues import Language, spaced
from mega_brain_dagster.detection.passages.sentences import ChunkSentences, Sentence
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.records import EntityType, Passage, Speaker

HEADING_JOINT = " > "
_SHORT_SOURCE = 2000
_MOST_SENTENCES = 4
_MOST_BEFORE = 2
_MOST_AFTER = 2
_LONGEST_EXCERPT = 700
_LONGEST_CONTEXT = 280
_FEWEST_WORDS = 4
_SHORT_ITEM_WORDS = 7
_LONGEST_JOINING_WORD = 3
_TITLE_SHARE = 0.8
_FACTOR_BY_CUE = {"hedge": 0.75, "reference": 0.8, "procedure": 0.7}
_ON_A_TOOL = 0.7


class Excerpt(NamedTuple):
    """Consecutive sentences of a chunk, with how well they read alone, from 0 to 1."""

    chunk: int
    start: int
    end: int
    quality: float
    context: str | None
    on_tool: bool
    """Whether it, or a heading just above it, names a piece of software."""

    def passage(
        self, entity_type: EntityType, name: str, facet: str, strength: float, related: str | None = None
    ) -> Passage:
        score = round(strength * self.quality * (_ON_A_TOOL if self.on_tool else 1), 3)
        return Passage(self.chunk, self.start, self.end, entity_type, name, facet, score, self.context, related)


def _fits(run: Sequence[Sentence]) -> bool:
    """Whether these sentences are few enough for one excerpt. Very short list items in a row count as one."""
    joined = sum(_is_short_item(one) and _is_short_item(other) for one, other in pairwise(run))
    return len(run) - joined <= _MOST_SENTENCES and run[-1].end - run[0].start <= _LONGEST_EXCERPT


def _is_short_item(sentence: Sentence) -> bool:
    return sentence.opens_line and sentence.word_count <= _SHORT_ITEM_WORDS and sentence.last_mark not in ".!"


def _are_titles(words: Sequence[str]) -> bool:
    """Bare names in title case are a table of contents or a list of links. Short joining words do not count."""
    telling = [word for word in words if len(word) > _LONGEST_JOINING_WORD or word.isupper() or word[0].isdigit()]
    return sum(word[0].isupper() for word in telling) > _TITLE_SHARE * len(telling)


class Excerpts:
    """The excerpts of one source."""

    def __init__(self, source: SourceText, speakers: Sequence[Speaker], language: Language) -> None:
        self.source = source
        self.language = language
        self.is_short = len(source.text) <= _SHORT_SOURCE
        """A short source may be all the evidence that there is, so its weaker passages are kept."""
        self._hosts = {speaker.label for speaker in speakers if speaker.part == "host"}
        self._sentences: dict[int, ChunkSentences] = {}
        self._excerpts: dict[tuple[int, int], Excerpt | None] = {}
        self._heading_cues: dict[str, frozenset[str]] = {}
        self._dangling_nouns: dict[tuple[int, int], str | None] = {}
        self._filler = language["filler"]
        self._leaning = language["leaning"]
        self._dangling = language["dangling"]
        self._continuing = language["continuing"]

    def sentences(self, chunk: int) -> ChunkSentences:
        if chunk not in self._sentences:
            self._sentences[chunk] = ChunkSentences(self.source, chunk, self.language)
        return self._sentences[chunk]

    def heading_cues(self, chunk: int) -> frozenset[str]:
        """The cues in the nearest two headings above a chunk."""
        heading = self.source.chunks[chunk].heading or ""
        if heading not in self._heading_cues:
            self._heading_cues[heading] = frozenset().union(*map(self.line_cues, heading.split(HEADING_JOINT)[-2:]))
        return self._heading_cues[heading]

    def line_cues(self, heading: str) -> frozenset[str]:
        """The cues in one heading."""
        if heading not in self._heading_cues:
            self._heading_cues[heading] = self.language.cues(spaced(fold_aligned(heading)))
        return self._heading_cues[heading]

    def around(self, core: Sentence) -> Excerpt | None:
        """The excerpt that holds a sentence, what it leans on, and what completes it."""
        key = core.chunk, core.index
        if key not in self._excerpts:
            self._excerpts[key] = self._grow(core, core) if self.can_stand(core) else None
        return self._excerpts[key]

    def with_previous(self, core: Sentence) -> Excerpt | None:
        """As `around`, for a sentence that is known to need the one before it."""
        previous = self._previous(core)
        return self._grow(previous, core) if previous and core.is_statement else None

    def runs(self, chunk: int, context: str) -> Iterator[Excerpt]:
        """A chunk cut into runs of sentences or items that read well below a heading or lead-in."""
        run: list[Sentence] = []
        for sentence in self.sentences(chunk):
            opens_list = sentence.last_mark == ":" and sentence.opens_line
            new_list = opens_list and not self.language["stage_label"].match(sentence.folded)
            if new_list or not sentence.is_statement or not _fits([*run, sentence]):
                yield from self._run(run, context)
                run = []
            if sentence.is_statement and (run or (sentence.opens_line and not self._leans(sentence))):
                run.append(sentence)
        yield from self._run(run, context)

    def _run(self, run: list[Sentence], context: str) -> Iterator[Excerpt]:
        while run and run[-1].last_mark == ":":
            run.pop()
        if run:
            first, last = run[0], run[-1]
            text = self.source.chunks[first.chunk].text[first.start : last.end]
            words = text.split()
            if len(words) >= _FEWEST_WORDS and not _are_titles(words):
                cues = frozenset().union(*(sentence.cues for sentence in run))
                quality = self._quality(first, text, cues)
                yield Excerpt(first.chunk, first.start, last.end, quality, context, "tool" in cues)

    def _grow(self, first: Sentence, core: Sentence) -> Excerpt | None:
        sentences = self.sentences(core.chunk)
        if core.last_mark == ":" and core.index == len(sentences) - 1:
            return self._list_below(core)
        opening = self._opening(first, core)
        if not opening:
            return None
        run = [sentences[index] for index in range(opening.index, core.index + 1)]
        for index in range(core.index + 1, len(sentences)):
            following = sentences[index]
            if not self._completes(core, following) or not _fits([*run, following]):
                break
            run.append(following)
        last = run[-1]
        text = sentences.text[opening.start : last.end]
        if last.last_mark in ":,;-" or len(text) > _LONGEST_EXCERPT:
            return None
        quality = self._quality(opening, text, opening.cues | core.cues) * 0.85 ** (core.index - opening.index)
        if last is core and last.last_mark not in ".!":
            quality *= 0.85
        on_tool = "tool" in core.cues or "tool" in self.heading_cues(core.chunk) or self._names_chat(text)
        return Excerpt(core.chunk, opening.start, last.end, quality, self._context(opening), on_tool)

    def _names_chat(self, text: str) -> bool:
        return ("@" in text or "#" in text) and bool(self.language["chat_name"].search(text))

    def _opening(self, first: Sentence, core: Sentence) -> Sentence | None:
        """The nearest sentence, from `first` backwards, with which a reader can begin."""
        while self._leans(first):
            previous = self._previous(first)
            if not previous or core.index - previous.index > _MOST_BEFORE:
                return None
            first = previous
        if first is core and (noun := self._dangling_noun(core)) and (previous := self._previous(core)):
            return previous if noun.removesuffix("s") in previous.folded and not self._leans(previous) else core
        return first

    def _previous(self, sentence: Sentence) -> Sentence | None:
        if sentence.opens_line:
            return None
        previous = self.sentences(sentence.chunk)[sentence.index - 1]
        return previous if self.can_stand(previous) else None

    @staticmethod
    def can_stand(sentence: Sentence) -> bool:
        """Whether a sentence is a statement that is long enough to be quoted."""
        return sentence.word_count >= _FEWEST_WORDS and sentence.is_statement

    def _leans(self, sentence: Sentence) -> bool:
        """Whether a sentence opens with a word that only the text before it explains."""
        filler = self._filler.match(sentence.folded)
        return bool(self._leaning.match(sentence.folded, filler.end() if filler else 0))

    def _dangling_noun(self, sentence: Sentence) -> str | None:
        """What its first clause points at without saying which, as in "take this action"."""
        if "demonstrative" not in sentence.cues:
            return None
        key = sentence.chunk, sentence.index
        if key not in self._dangling_nouns:
            found = self._dangling.match(sentence.folded)
            self._dangling_nouns[key] = found[0].rpartition(" ")[2] if found else None
        return self._dangling_nouns[key]

    def _completes(self, core: Sentence, following: Sentence) -> bool:
        if not following.is_statement or following.last_mark == ":":
            return False
        if core.last_mark == ":":
            return True
        if self.language["next_step"].match(following.folded):
            return "step" in core.cues or bool(self.language["first_step"].match(core.folded))
        return (
            not following.opens_line
            and following.index - core.index <= _MOST_AFTER
            and following.last_mark in ".!"
            and following.word_count > _FEWEST_WORDS
            and following.cues.isdisjoint(_FACTOR_BY_CUE)
            and "tool" not in following.cues
            and not following.folded.endswith("..")
            and bool(self._continuing.match(following.folded))
        )

    def _list_below(self, lead_in: Sentence) -> Excerpt | None:
        chunks, below = self.source.chunks, lead_in.chunk + 1
        if below == len(chunks) or chunks[below].heading != chunks[lead_in.chunk].heading or self._leans(lead_in):
            return None
        if "\n" not in chunks[below].text or len(lead_in.folded) > _LONGEST_CONTEXT:
            return None
        return next(self.runs(below, self._text(lead_in)), None)

    def _quality(self, first: Sentence, text: str, cues: frozenset[str]) -> float:
        # Of two sound excerpts the fuller one ranks first, up to the length of a short paragraph.
        quality = 0.8 + 0.2 * min(len(text), 200) / 200 - 0.1 * max(0, len(text) - 400) / 300
        for cue, factor in _FACTOR_BY_CUE.items():
            if cue in cues:
                quality *= factor
        if self._filler.match(first.folded):
            quality *= 0.9
        if self._dangling_noun(first):
            quality *= 0.6
        if "--" in text or "..." in text or "…" in text:
            quality *= 0.7
        if text.count('"') % 2:
            quality *= 0.5
        if text[0].islower():
            quality *= 0.8
        speaker = self.source.chunks[first.chunk].speaker
        if speaker and '"' in text:
            # In talk, quotation marks act out what someone else might say.
            quality *= 0.75
        return quality * 0.9 if speaker in self._hosts else quality

    def _context(self, first: Sentence) -> str | None:
        """The question that an excerpt answers, else the lead-in of its list, else its nearest two headings."""
        chunk = self.source.chunks[first.chunk]
        above = self._question(first.chunk) if chunk.speaker else self._lead_in(first)
        if above:
            return self._text(above)
        return chunk.heading and HEADING_JOINT.join(chunk.heading.split(HEADING_JOINT)[-2:])

    def _text(self, sentence: Sentence) -> str:
        return self.source.chunks[sentence.chunk].text[sentence.start : sentence.end]

    def _lead_in(self, item: Sentence) -> Sentence | None:
        """The line that opens an item's list. Chunks keep no indentation, so it is known only near the top."""
        chunks, sentences = self.source.chunks, self.sentences(item.chunk)
        if "\n" not in sentences.text or sentences.text.count("\n", 0, item.start) >= _MOST_SENTENCES:
            return None
        colons = sentences.text.count(":\n", 0, item.start)
        previous = chunks[item.chunk - 1] if item.chunk else None
        if previous and previous.heading == chunks[item.chunk].heading and previous.text.endswith(":") and not colons:
            above = self.sentences(item.chunk - 1)
            lead_in = above[len(above) - 1]
        elif colons == 1:
            lead_in = sentences[sentences.index_at(sentences.text.index(":\n"))]
        else:
            return None
        usable = self.can_stand(lead_in) and len(lead_in.folded) <= _LONGEST_CONTEXT and not self._leans(lead_in)
        return lead_in if usable else None

    def _question(self, answer: int) -> Sentence | None:
        chunks = self.source.chunks
        if answer == 0 or chunks[answer - 1].speaker == chunks[answer].speaker or "?" not in chunks[answer - 1].text:
            return None
        sentences = self.sentences(answer - 1)
        for index in reversed(range(len(sentences))[-3:]):
            asked = sentences[index]
            fits = asked.word_count >= _FEWEST_WORDS and len(asked.folded) <= _LONGEST_CONTEXT
            if asked.last_mark == "?" and asked.is_prose and fits:
                return asked
        return None
