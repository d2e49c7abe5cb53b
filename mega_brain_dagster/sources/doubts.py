"""The check on the turns that were found: where the last speaker does not go on, and who has the text with no label.

Text that is in doubt gets no speaker, and a warning names its line.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest
from typing import Literal, NamedTuple

from mega_brain_dagster.core.text import fold, words
from mega_brain_dagster.sources.cast import Cast
from mega_brain_dagster.sources.headers import Header
from mega_brain_dagster.sources.labels import WORDS, Likeness, has_word, is_talk, read_label
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.notices import opens_notes, opens_questions
from mega_brain_dagster.sources.pieces import UNNAMED, Join, Piece, ends_sentence
from mega_brain_dagster.sources.speakers import Speakers

_QUESTION = re.compile(
    r"(?:[QP]\d{0,2} ?[-–—:.]|(?:(?:Audience [Qq]|Q)uestion|Pergunta)(?: \d{1,2}| (?:from|d[ao]) [\w ]{3,30})? ?:)"
    r"(?:\s++|$)"
)
_ANSWER = re.compile(r"(?:[AR]\d{0,2} ?[-–—:.]|(?:Answer|Resposta)(?: \d{1,2})? ?:)(?:\s++|$)")
_THANKS = re.compile(r"(?:Thanks|Thank you(?: very much)?|(?:Muito o|O)brigad[oa]),? ([A-ZÀ-Þ]\w++)[,.!]")
_HANDS_OVER = re.compile(r"\b(?:(?:turn|hand|pass)\w* (?:\w+ ){0,3}(?:over|floor)|pass\w+ a palavra)\b")
_TAKES_OVER = re.compile(
    r"thank(?:s| you)(?: \w+){0,3},? for (?:having|inviting|asking) me|thank(?:s| you) for (?:the|that) (?:\w+ )?intro"
    r"|obrigad[oa] pel[oa] (?:convite|apresentação)",
    re.IGNORECASE,
)
_INTRODUCES_SELF = re.compile(r"\b(?:i am|i m|name is|name s|this is|sou|nome e|me chamo)(?: [oa])? $")
_REPLY = re.compile(r"(?:Yes|Yeah|Yep|No|Nope|Exactly|Correct|Sure|Sim|Não|Isso|Exato|Claro)[,.! ]")
_ANONYMOUS = re.compile(r"anonymi[sz]ed|anonimizad|chatham house", re.IGNORECASE)
_DIALOGUE_TITLE = re.compile(
    r"\b(?:(?:conversation|interview|chat|discussion|q&a|conversa|entrevista|bate-papo) (?:with|between|com|entre)"
    r"|panel discussion|round ?table|fireside|mesa[- ]redonda)\b|\b(?:panel|painel)\b\s*(?:$|[:–—-])",
    re.IGNORECASE,
)
_OPEN_FLOOR = re.compile(
    r"(?:audience )?(?:q ?(?:&|and|/)? ?a|questions|discussion|perguntas|debate)"
    r"(?: session| (?:and|&) answers| e respostas)?",
    re.IGNORECASE,
)
_PRESENTER = re.compile(r"(?:\(| [-–—] )([^()]{5,40})\)?$")
_LONGEST_ASIDE = 1500
_SHORTEST_TALK = 300
"""Characters."""


_Kind = Literal["turn", "question", "answer", "open", "nobody"]


class Change(NamedTuple):
    """A change of speaker at a piece that has no header."""

    speaker: str
    """`UNNAMED` for nobody."""
    end: int = 0
    """The length of a mark such as "A:", which is taken out of the text."""


class _Run(NamedTuple):
    """The pieces from one label or heading up to the next."""

    kind: _Kind
    start: int
    stop: int
    turn: Header | None = None


def check_speakers(pieces: Sequence[Piece], found: Speakers, cast: Cast, notes: Notes, title: str) -> dict[int, Change]:
    """Return each change of speaker that has no header, by the position of its piece, and note the doubts."""
    return _Check(pieces, found, cast, notes, title).changes()


def without_run_on_turns(pieces: Iterable[Piece], names: Collection[str], notes: Notes) -> Iterator[Piece]:
    """Take the speaker off the rest of a turn from where another speaker's label stands in mid-sentence.

    Two turns may have been run together there, or the speaker may only be addressing the other.
    """
    label = re.compile(rf"[,;–—-] ({'|'.join(map(re.escape, sorted(names)))}): ")
    doubted = None
    for piece in pieces:
        if doubted and piece.speaker == doubted and piece.join != Join.CHUNK:
            yield piece._replace(speaker=None)
            continue
        doubted = None
        found = label.search(piece.text) if piece.speaker and ": " in piece.text else None
        if not found or found[1] == piece.speaker:
            yield piece
            continue
        doubted = piece.speaker
        notes.doubt(piece.line, None, f'"{found[1]}:" stands inside a turn, so the text from there has no speaker.')
        yield piece._replace(text=piece.text[: found.start(1) - 1])
        yield piece._replace(text=piece.text[found.start(1) :], speaker=None, join=Join.CHUNK)


class _Check:
    """One pass over the runs of a file, which collects its changes of speaker."""

    def __init__(self, pieces: Sequence[Piece], found: Speakers, cast: Cast, notes: Notes, title: str) -> None:
        self._title = title
        self._pieces, self._found, self._cast, self._notes = pieces, found, cast, notes
        self._names = {turn.name for turn in found.turns} | {piece.speaker for piece in pieces if piece.speaker}
        self._changes: dict[int, Change] = {}
        self._has_begun = False
        """Whether the lecturer has spoken. Until then, lines that are no sentences are titles and links."""
        self._runs = self._cut_runs()
        self._is_lecture = self._has_unlabelled_talk()
        self._lecturer = notes.settled.speaker or (self._sole_speaker() if self._is_lecture else None)

    def changes(self) -> dict[int, Change]:
        """Go through the runs, and then through those who were listed but never speak."""
        # What stands above the first turn has no speaker to lose.
        first = self._found.turns[0].first if self._found.turns and not self._lecturer else 0
        for header in (header for header in self._found.doubts if header.first >= first):
            self._doubt(header.first, header.name, f'"{header.name}" may be another speaker')
        for run, following in zip_longest(self._runs, self._runs[1:]):
            if run.turn and run.stop == run.start + 1:
                continue
            if run.kind == "open":
                self._lecture(run.start, run.stop)
            elif run.kind == "answer":
                self._answer(run)
            elif opens_questions(self._pieces[run.start].text) and self._length(run.start, run.stop) > _SHORTEST_TALK:
                self._doubt(run.start, None, "The questions and answers have no labels")
            elif not run.turn:
                self._changes[run.start] = Change(UNNAMED)
            if run.kind == "question" or (run.turn and self._is_aside(run.turn)):
                self._end_aside(run, following)
            elif run.turn:
                self._check_thanks(run, run.turn.name)
            elif run.kind == "nobody" and self._lecturer and not opens_notes(self._pieces[run.start].text):
                self._lecture(self._paragraph_end(run), run.stop)
        self._check_silent()
        return self._changes

    def _cut_runs(self) -> list[_Run]:
        pieces, turns = self._pieces, {turn.first: turn for turn in self._found.turns}
        nobodys = {header.first for header in self._found.doubts} | self._cast.lines
        starts: list[tuple[_Kind, int, Header | None]] = []
        covered, asked = -1, False
        for index, piece in enumerate(pieces):
            text = piece.text
            if turn := turns.get(index):
                starts.append(("turn", index, turn))
                covered = turn.last + (turn.end == len(pieces[turn.last].text))
            elif index in nobodys:
                starts.append(("nobody", index, None))
            elif piece.speaker is not None and index > covered:
                starts.append(("turn", index, None))
            elif index <= covered or not text:
                continue
            elif text[0] in "QP" and _QUESTION.match(text) and (piece.join or ends_sentence(pieces[index - 1].text)):
                starts.append(("question", index, None))
                asked = True
            elif asked and _ANSWER.match(text):
                starts.append(("answer", index, None))
            elif not starts or piece.heading != pieces[starts[-1][1]].heading or index - 1 in self._cast.lines:
                starts.append(("open", index, None))
            elif len(text) < 40 and (piece.join or ends_sentence(pieces[index - 1].text)) and opens_notes(text):
                starts.append(("nobody", index, None))
        # A turn without a header is one whose speaker the format names, and needs no check.
        return [
            _Run(kind, start, stop, turn)
            for (kind, start, turn), (_, stop, _) in pairwise([*starts, ("open", len(pieces), None)])
            if turn or kind != "turn"
        ]

    def _length(self, start: int, stop: int) -> int:
        return sum(len(piece.text) for piece in self._pieces[start:stop])

    def _speech_start(self, run: _Run) -> int:
        """Return the position of a run's first words. Its label may have a line of its own."""
        if run.turn:
            return run.turn.last + (run.turn.end == len(self._pieces[run.turn.last].text))
        text = self._pieces[run.start].text
        return run.start + (len(text) < 30 and not ends_sentence(text) and run.start not in self._cast.lines)

    def _paragraph_end(self, run: _Run) -> int:
        """Return the position after the first paragraph of a run."""
        return next((at for at in range(self._speech_start(run) + 1, run.stop) if self._pieces[at].join), run.stop)

    def _has_unlabelled_talk(self) -> bool:
        """Tell whether the file is a lecture: the main speaker has no label, and only interruptions have one."""
        if any(piece.speaker is not None for piece in self._pieces):
            return False
        unlabelled = sum(self._length(run.start, run.stop) for run in self._runs if run.kind == "open")
        if not unlabelled:
            return False
        others = [run for run in self._runs if run.turn and not self._is_declared(run.turn.name)]
        if not others:
            return not self._found.turns or unlabelled > _SHORTEST_TALK
        if all(run.turn and has_word(run.turn.name, "audience") for run in others):
            return True
        if any(run.turn and run.turn.stamp for run in others):
            return False
        # The one declared speaker has no label, and nobody else has theirs more than twice.
        named = Counter(run.turn.name for run in others if run.turn and not has_word(run.turn.name, "audience"))
        if len(self._cast.speakers) == 1 and len(others) == len(self._found.turns) and max(named.values()) < 3:
            return ends_sentence(self._pieces[self._found.turns[0].first - 1].text) or unlabelled > _SHORTEST_TALK
        if unlabelled < _SHORTEST_TALK:
            return False
        whole = self._length(0, len(self._pieces))
        if (
            sum(
                self._length(run.start, run.stop) for run in self._runs if run.turn and self._is_declared(run.turn.name)
            )
            > whole / 2
        ):
            return False
        labelled = sum(self._length(run.start, self._paragraph_end(run)) for run in others)
        asks = sum("?" in self._text(run.start, self._paragraph_end(run)) for run in others)
        return labelled < whole / 4 and (unlabelled > whole / 4 or (asks > len(others) / 2 and labelled < whole / 10))

    def _is_declared(self, name: str) -> bool:
        return len(self._cast.speakers) == 1 and self._cast.person(name) in self._cast.speakers

    def _text(self, start: int, stop: int) -> str:
        return " ".join(piece.text for piece in self._pieces[start:stop])

    def _sole_speaker(self) -> str | None:
        """Return the one declared speaker, unless the file shows that others speak without a label too."""
        if len(self._cast.speakers) != 1:
            return None
        [name] = self._cast.speakers
        if read_label(name).likeness in (Likeness.LEAD_IN, Likeness.PLACEHOLDER):
            return None
        for piece in self._pieces[:12]:
            if len(piece.text) < 400 and _ANONYMOUS.search(piece.text):
                self._notes.doubt(piece.line, None, f"The speakers are anonymous, so no text was given to {name}.")
                return None
        if not self._found.turns and _DIALOGUE_TITLE.search(self._title):
            self._notes.doubt(None, None, f"The title tells of several speakers, so no text was given to {name}.")
            return None
        if replies := self._unlabelled_replies():
            self._notes.doubt(replies[0].line, None, f"Several people seem to talk, so no text was given to {name}.")
            return None
        return name

    def _unlabelled_replies(self) -> list[Piece]:
        """Return the paragraphs that answer the one before with yes or no, if there are as many as in a dialogue."""
        pairs = [
            (before, piece)
            for run in self._runs
            for before, piece in (pairwise(self._pieces[run.start : run.stop]) if run.kind == "open" else ())
            if piece.join >= Join.PARAGRAPH
        ]
        replies = [piece for before, piece in pairs if before.text.endswith("?") and _REPLY.match(piece.text)]
        return replies if len(replies) >= max(3, len(pairs) / 50) else []

    def _doubt(self, index: int, label: str | None, why: str) -> None:
        self._changes[index] = Change(UNNAMED)
        self._notes.doubt(self._pieces[index].line, label, f"{why}, so the text from here has no speaker.")

    def _lecture(self, start: int, stop: int) -> None:
        """Give these paragraphs to the lecturer, but for titles, links and what someone else seems to say."""
        if start >= stop:
            return
        lecturer, pieces = self._lecturer, self._pieces
        if not lecturer or self._notes.settled.speaker:
            self._changes[start] = Change(lecturer or UNNAMED)
            return
        if (start == 0 or pieces[start - 1].heading != pieces[start].heading) and self._is_for_others(start, lecturer):
            return
        cuts = [start, *(index for index in range(start + 1, stop) if pieces[index].join >= Join.PARAGRAPH), stop]
        for begin, end in pairwise(cuts):
            text = self._text(begin, end)
            if not self._has_begun and not (ends_sentence(text) or (len(text) > _SHORTEST_TALK and is_talk(text))):
                self._changes[begin] = Change(UNNAMED)
            elif _speaks_of(text, lecturer) or (begin < 12 and _TAKES_OVER.search(self._text(end, end + 1), 0, 150)):
                self._doubt(begin, None, f"Someone else seems to speak of {lecturer} in this paragraph")
            else:
                self._changes[begin], self._has_begun = Change(lecturer), True

    def _is_for_others(self, start: int, lecturer: str) -> bool:
        """Return whether a section's heading names another person, or opens the floor."""
        title = (self._pieces[start].heading or "").rpartition(" > ")[2]
        named = _PRESENTER.search(title)
        is_other = named and " " in named[1] and read_label(named[1]).likeness == Likeness.PERSON
        if is_other and named and self._cast.person(named[1]) != lecturer:
            self._doubt(start, None, f"The heading names {named[1]}")
        elif start and _OPEN_FLOOR.fullmatch(title):
            self._changes[start] = Change(UNNAMED)
        return start in self._changes

    def _answer(self, run: _Run) -> None:
        mark = _ANSWER.match(self._pieces[run.start].text)
        speaker = self._lecturer or (not self._found.turns and self._sole_speaker())
        self._changes[run.start] = Change(speaker, mark.end()) if speaker and mark else Change(UNNAMED)

    def _is_aside(self, turn: Header) -> bool:
        name = turn.name
        if self._is_lecture:
            return not self._is_declared(name) and name != self._lecturer
        return turn.likeness < Likeness.PERSON and has_word(name, "audience")

    def _end_aside(self, run: _Run, following: _Run | None) -> None:
        """End an interruption with its paragraph, unless it is short and a labelled answer follows."""
        end = self._paragraph_end(run)
        is_answered = (
            following is not None
            and self._pieces[following.start].heading == self._pieces[run.start].heading
            and (following.kind == "answer" or bool(following.turn and not self._is_aside(following.turn)))
        )
        is_short = self._length(end, run.stop) < _LONGEST_ASIDE
        if end == run.stop or (is_short and (is_answered or not self._is_lecture)):
            return
        name = run.turn.name if run.turn else None
        if self._lecturer and not is_answered:
            # After a remark that asks nothing, the next paragraph could be either's.
            asks = "?" in self._text(run.start, end) or self._notes.settled.speaker
            self._changes[end] = Change(UNNAMED)
            self._lecture(end if asks else self._paragraph_end(_Run("open", end, run.stop)), run.stop)
        elif name:
            self._doubt(end, None, f'The remark of "{name}" seems to end above this line')

    def _check_thanks(self, run: _Run, name: str) -> None:
        """Doubt a turn from the line at which its own speaker is thanked. A label is missing there."""
        for index in range(self._speech_start(run) + 1, run.stop):
            text = self._pieces[index].text
            if text.startswith(("Thank", "Obrigad", "Muito o")) and (thanks := _THANKS.match(text)):
                called = [other for other in self._names if fold(thanks[1]) in words(other)]
                if called == [name] and ends_sentence(self._pieces[index - 1].text):
                    self._doubt(index, None, f"{name} is thanked inside their own turn")
                    return

    def _check_silent(self) -> None:
        """Warn of each listed speaker who has no turn, and doubt the text after the floor is handed to one."""
        if not self._found.turns or self._lecturer or any(name[-1].isdigit() for name in self._names):
            return
        heard = {word for name in self._names for word in words(name)} | WORDS["honorifics"] | WORDS["particles"]
        spoke = set(map(self._cast.person, self._names))
        silent = {
            word: name for name in self._cast.speakers if name not in spoke for word in words(name) if word not in heard
        }
        for index, name in self._hand_overs(silent) if silent else ():
            self._doubt(index, None, f"{name} is given the floor, but no label follows")
        for name in dict.fromkeys(silent.values()):
            self._notes.doubt(
                self._cast.speakers[name], None, f"{name} is listed as a speaker, but no turn has that name."
            )

    def _hand_overs(self, silent: Mapping[str, str]) -> Iterator[tuple[int, str]]:
        """Yield where a turn goes on after it has given the floor to someone. `silent` has each word of their names."""
        for run in self._runs:
            for index in range(run.start, run.stop - 1) if run.turn else ():
                said = _HANDS_OVER.search(self._pieces[index].text)
                called = words(self._text(index, index + 2)[said.end() : said.end() + 80]) if said else []
                if name := next((silent[word] for word in called if word in silent), None):
                    after = self._paragraph_end(_Run("open", index, run.stop))
                    yield from [(after, name)] if self._length(after, run.stop) > _SHORTEST_TALK / 2 else ()
                    break


def _speaks_of(text: str, name: str) -> bool:
    """Return whether a paragraph names a person, other than to introduce itself."""
    parts = [part for part in name.split() if len(part) > 2 and part[-1] != "."]
    for found in (
        re.finditer(rf"\b{re.escape(parts[0])}\b(?: ([A-ZÀ-Þ]\w+))?", text) if parts and parts[0] in text else ()
    ):
        before = " ".join(words(text[max(0, found.start() - 30) : found.start()])) + " "
        if found[1] in (None, *parts) and not _INTRODUCES_SELF.search(before):
            return True
    return False
