"""The researcher that a project gets by default: a skill and a subagent with a method, and nothing from the sources."""

from mega_brain_dagster.core.code import PACKAGE
from mega_brain_dagster.documents.clients import SERVER
from mega_brain_dagster.documents.inventory import Stamp
from mega_brain_dagster.documents.notes import Draft

SUBAGENT = f".claude/agents/{SERVER}-researcher.md"
_SKILLS = (f".claude/skills/{SERVER}/SKILL.md", f".agents/skills/{SERVER}/SKILL.md")
"""Claude Code reads the first, and Codex and Cursor the second."""
_READING_TOOLS = ("library", "recall", "show", "outline", "verify", "ask", "brief", "entity")
_SKILL_DESCRIPTION = (
    "Research the team's Mega Brain library of transcripts, handbooks and notes, and answer with verified quotes. "
    "Use it when the user asks what their experts or sources say, wants a decision memo, a hiring plan or a "
    "comparison of experts, or asks to distil new sources."
)
_SUBAGENT_DESCRIPTION = (
    "Researches a question in the team's Mega Brain library, and returns an answer, memo, hiring plan or comparison "
    "with verified quotes. Use it where that takes several searches."
)


def researcher_files() -> dict[str, Draft]:
    """Return the researcher's files, by their paths in a project. They are the same from every home."""
    stamp, folder = Stamp("", "L1"), PACKAGE / "defaults" / "researcher"
    method, brief = ((folder / name).read_text("utf-8").strip() for name in ("skill.md", "subagent.md"))
    tools = ", ".join(["Read", *(f"mcp__{SERVER}__{tool}" for tool in _READING_TOOLS)])
    front = {"name": f"{SERVER}-researcher", "description": _SUBAGENT_DESCRIPTION, "tools": tools, "skills": [SERVER]}
    skill = Draft(stamp, {"name": SERVER, "description": _SKILL_DESCRIPTION}, method)
    return {**dict.fromkeys(_SKILLS, skill), SUBAGENT: Draft(stamp, front, brief)}
