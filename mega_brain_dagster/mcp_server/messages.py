"""The product's messages as a model needs them. A model has tools and no shell, so no message names a command."""

import re

_COMMAND = re.compile(r"`mega-brain (distill --next|\w+)[^`]*`(?:, `people` and `themes`)?")
_TOOLS = {
    **dict.fromkeys(("people", "roles", "sources", "themes"), "library"),
    **{"distill --next": "distill_next", "recall": "recall", "show": "show", "outline": "outline"},
}
_SERVER_FLAG = re.compile(r"--(?:private|home)\b")
"""Only whoever starts the server can give these, so a remedy that needs one is left out."""
_FILTER_FLAG = re.compile(r"--(speaker|folder|since|until)\b")
_SENTENCE = re.compile(r"(?:`[^`\n]*`|[^.\n]|\.(?=\S))+\.?")
_UPDATE = " The user must bring the library up to date. Then `library` shows what it holds."
_BY_HAND = " No tool does that, so ask the user."


def for_a_model(message: str) -> str:
    """Name the tool in place of each command. Where no tool does the work, say that it is the user's to do."""

    def reworded(match: re.Match[str]) -> str:
        sentence = match[0]
        if (command := _COMMAND.search(sentence)) and command[1] not in _TOOLS:
            cause, colon, _ = sentence.partition(": ")
            return (f"{cause}." if colon and "`" not in cause else "") + (_UPDATE if command[1] == "run" else _BY_HAND)
        if command and (tool := _TOOLS[command[1]]) != "library":
            return _COMMAND.sub(f"`{tool}`", sentence).replace("shows them all", "finds them")
        if command:
            return " The tool `library` lists the sources, speakers, themes and documents."
        if flag := _SERVER_FLAG.search(sentence):
            remedy = sentence[: flag.start()].rpartition(", or ")[0]
            return f"{remedy}." if remedy else "" if match.start() else sentence
        return _FILTER_FLAG.sub(r"\1", sentence)

    return _SENTENCE.sub(reworded, message).strip()
