"""The tools that store something: a note, feedback, or a model's reading of a source."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from mega_brain_dagster.core.home import Home


class Stored(BaseModel):
    """What became of a text that was to be remembered."""

    id: str
    kind: str
    outcome: Literal["stored", "known", "superseded"] = Field(
        description="known: it was there already. superseded: it was there, and has since been replaced."
    )
    replaces: str | None
    superseded_by: str | None


class Recorded(BaseModel):
    """The feedback that was stored."""

    citations: list[str]
    helped: bool


class ModelTask(BaseModel):
    """A task for the model. Both fields are null when none is left."""

    id: str | None
    prompt: str | None


class Refused(BaseModel):
    """A part of a reply that failed a check."""

    claim: str
    reason: str


class Submitted(BaseModel):
    """What became of the reply to a task."""

    task_id: str
    kept: int
    refused: list[Refused]
    finished: bool = Field(description="If false, the task stays open: mend the reply and submit it again.")
    fault: str | None


def remember(
    home: Home,
    text: Annotated[str, Field(description="One statement that stands alone, with no key or password.")],
    kind: Annotated[
        Literal["note", "decision", "failure", "change_of_course"] | None,
        Field(description="By default a note, or the kind of the item that it supersedes."),
    ] = None,
    supersedes: Annotated[str | None, Field(description="The id of the item that this one replaces.")] = None,
    *,
    private: bool,
) -> Stored:
    """Store one fact, decision or lesson for the whole team. A repeat is stored once, and nothing is deleted."""
    from mega_brain_dagster import user_memory

    if supersedes:
        result = user_memory.supersede(home, supersedes, text, kind=kind, private=private)
    else:
        result = user_memory.remember(home, text, kind=kind or "note", private=private, sees_private=private)
    item = result.item
    return Stored(
        id=item.id, kind=item.kind, outcome=result.outcome, replaces=result.replaces, superseded_by=item.superseded_by
    )


def feedback(
    home: Home,
    helped: Annotated[bool, Field(description="False if nothing answered, or the results were wrong or out of date.")],
    question: Annotated[str, Field(description="What the user asked. Unanswered, it is listed as a gap.")] = "",
    citations: Annotated[Sequence[str], Field(description="Of the results that were used.")] = (),
    note: Annotated[str, Field(description="What happened with those results, in a sentence.")] = "",
    *,
    private: bool,
) -> Recorded:
    """Record a question and whether the library answered it, so that gaps and weak subjects can be found."""
    from mega_brain_dagster import user_memory

    cited = user_memory.record_research(home, question, citations, helped=helped, note=note, private=private)
    return Recorded(citations=cited, helped=helped)


def distill_next(
    home: Home,
    paths: Annotated[list[str] | None, Field(description="Only these files or folders of the inbox.")] = None,
    *,
    private: bool,
) -> ModelTask:
    """Take the next task: a source to read, or insights to compare. Use it only when the user asks to distil.

    Do what its prompt asks, give the reply to distill_submit, and repeat until the id is null.
    """
    from mega_brain_dagster.automation import distillation

    task = distillation.next_task(home, paths or (), private=private)
    return ModelTask(id=task.id, prompt=task.prompt) if task else ModelTask(id=None, prompt=None)


def distill_submit(
    home: Home,
    id: Annotated[str, Field(description="As distill_next gave it.")],
    reply: Annotated[str | dict[str, Any] | list[Any], Field(description="The JSON that the task's prompt asks for.")],
    model: Annotated[str | None, Field(description="The name of the model that wrote the reply.")] = None,
    *,
    private: bool,
) -> Submitted:
    """Give the reply to a task. It is checked against the sources, and what is sound is stored."""
    from mega_brain_dagster.automation import distillation

    text = reply if isinstance(reply, str) else json.dumps(reply)
    return Submitted.model_validate(asdict(distillation.submit(home, id, text, model=model)))
