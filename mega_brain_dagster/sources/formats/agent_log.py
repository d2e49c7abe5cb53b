"""Session logs of coding agents: Claude Code, Codex, and chat messages with tool calls. Only the talk is kept."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.formats.markdown import markdown_pieces
from mega_brain_dagster.sources.limits import Unreadable
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import Join, Piece, clean, make_chunks
from mega_brain_dagster.sources.records import Record

_Line = tuple[dict[str, Any], int | None]

_SPEAKERS = ("user", "assistant")
_CODEX_TYPES = ("session_meta", "response_item", "event_msg", "turn_context")
_CODEX_EVENTS = {"user_message": "user", "agent_message": "assistant"}
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?")
# What the agent's own program writes in the user's name.
_INJECTED = re.compile(
    r"\s*(?:<(?:command-\w+|local-command-\w+|bash-\w+|task-notification|ide_\w+|environment_context|user_instructions"
    r"|turn_aborted)>|\[Request interrupted by user|# AGENTS\.md instructions)"
)
_REMINDER = re.compile(r"<system-reminder>.*?(?:</system-reminder>|\Z)", re.DOTALL)
_LONGEST_TITLE = 100


class _Message(NamedTuple):
    speaker: str
    text: str
    line: int | None


@dataclass(slots=True)
class _Session:
    agent: str
    facts: dict[str, str] = field(default_factory=dict)
    messages: list[_Message] = field(default_factory=list)
    tool_calls: int = 0

    def note(self, **facts: object) -> None:
        """Record facts about the session. The first value of each stands."""
        for name, value in facts.items():
            if isinstance(value, str) and value.strip() and (name != "started" or _TIME.fullmatch(value)):
                # A folder's name tells the project, and the rest of its path only whose machine it was.
                told = re.split(r"[/\\]", value.rstrip("/\\"))[-1] if name == "project" else value
                self.facts.setdefault(name, clean(told)[:_LONGEST_TITLE])


def read(records: list[Record], notes: Notes) -> list[Source] | None:
    """Return the conversation in an agent's log as one source, or None if the file is no such log."""
    lines = [(record.value, record.line) for record in records if isinstance(record.value, dict)]
    if any(_is_claude_code(record) for record, _ in lines):
        session = _claude_code(lines)
    elif any(record.get("type") in _CODEX_TYPES and "payload" in record for record, _ in lines):
        session = _codex(lines)
    elif any("role" in record and _calls_in(record) for record, _ in lines):
        session = _chat(lines)
    else:
        return None
    if not (chunks := make_chunks(piece for message in session.messages for piece in _pieces(message))):
        reason = "This agent log holds no conversation, only the tool's own records. Add the log of a whole session."
        raise Unreadable(reason, "skipped")
    prompts = sum(message.speaker == "user" for message in session.messages)
    counts = {"prompts": prompts, "replies": len(session.messages) - prompts, "tool_calls": session.tool_calls}
    title = session.facts.pop("title", None)
    facts = {"agent": session.agent, **session.facts, **{name: str(count) for name, count in counts.items()}}
    date = facts.get("started", "")[:10] or None
    return [
        Source(
            chunks,
            "agent log",
            "agent_log",
            title=title,
            date=date,
            warnings=tuple(notes.warnings),
            facts=(*facts.items(),),
        )
    ]


def _is_claude_code(record: dict[str, Any]) -> bool:
    spoken = record.get("type") in _SPEAKERS and "role" in _mapping(record.get("message"))
    return spoken or record.get("type") == "file-history-snapshot" or "leafUuid" in record


def _claude_code(lines: Sequence[_Line]) -> _Session:
    session = _Session("Claude Code")
    for record, line in lines:
        message = _mapping(record.get("message"))
        session.note(session=record.get("sessionId"), started=record.get("timestamp"), project=record.get("cwd"))
        session.note(branch=record.get("gitBranch"), model=message.get("model"), title=record.get("summary"))
        session.tool_calls += _calls_in(message)
        is_ours = record.get("isMeta") or record.get("isCompactSummary") or record.get("isApiErrorMessage")
        # In a side chain the "user" is the agent, briefing another.
        if not (is_ours or (record.get("isSidechain") and record.get("type") == "user")):
            session.messages += _messages(record.get("type"), message.get("content"), line)
    return session


def _codex(lines: Sequence[_Line]) -> _Session:
    session, events, responses = _Session("Codex"), list[_Message](), list[_Message]()
    for record, line in lines:
        payload = _mapping(record.get("payload"))
        kind = str(payload.get("type"))
        session.note(started=record.get("timestamp"))
        if record.get("type") in ("session_meta", "turn_context"):
            session.note(session=payload.get("id"), project=payload.get("cwd"), model=payload.get("model"))
            session.note(branch=_mapping(payload.get("git")).get("branch"))
        elif record.get("type") == "event_msg":
            events += _messages(_CODEX_EVENTS.get(kind), payload.get("message"), line)
        elif record.get("type") == "response_item":
            session.tool_calls += kind.endswith("_call")
            responses += _messages(payload.get("role"), payload.get("content"), line)
    # Each message is recorded as both. The events are what the user saw, without what was added for the model.
    heard = {message.speaker for message in events}
    kept = events + [message for message in responses if message.speaker not in heard]
    session.messages = sorted(kept, key=lambda message: message.line or 0)
    return session


def _chat(lines: Sequence[_Line]) -> _Session:
    session = _Session("unknown")
    for record, line in lines:
        session.note(started=record.get("timestamp"), model=record.get("model"))
        session.tool_calls += _calls_in(record)
        session.messages += _messages(record.get("role"), record.get("content"), line)
    return session


def _calls_in(message: dict[str, Any]) -> int:
    blocks, calls = message.get("content"), message.get("tool_calls")
    uses = [block for block in blocks if _mapping(block).get("type") == "tool_use"] if isinstance(blocks, list) else []
    return len(uses) + (len(calls) if isinstance(calls, list) else 0)


def _messages(speaker: object, content: object, line: int | None) -> list[_Message]:
    """Return the text of one record as one message, or none if the program wrote it."""
    blocks = map(_mapping, content) if isinstance(content, list) else [{"type": "text", "text": content}]
    texts = [block.get("text") for block in blocks if block.get("type") in ("text", "input_text", "output_text")]
    said = [_REMINDER.sub("", text) for text in texts if isinstance(text, str) and not _INJECTED.match(text)]
    text = "\n\n".join(said).strip()
    return [_Message(str(speaker), text, line)] if text and speaker in _SPEAKERS else []


def _pieces(message: _Message) -> Iterator[Piece]:
    """Yield a message's pieces. A reply is Markdown, whose code is left out; a prompt is taken as typed."""
    if message.speaker == "assistant":
        pieces = markdown_pieces(message.text)
    else:
        pieces = [Piece(text, Join.LINE) for text in message.text.split("\n")]
    for position, piece in enumerate(pieces):
        yield piece._replace(speaker=message.speaker, line=message.line, join=piece.join if position else Join.CHUNK)


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
