"""Reading a model's reply, which may be wrapped in prose or a code fence, have a slip in its JSON, or be cut off."""

import json
import re
from typing import Any

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[\s,]*")
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*[\]}])')
THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_MOST_LISTS = 20


def objects_in(reply: str, key: str) -> tuple[list[Any], bool]:
    """Return the items of the list that a reply has under this key, and whether all of that list could be read.

    A bare list of objects counts too. Of several lists, as when a reply repeats the example, the longest is taken.
    """
    reply = THINKING.sub("", reply)
    openings = (
        list(re.finditer(rf'"{re.escape(key)}"\s*:\s*\[', reply))
        or list(re.finditer(r"\[(?=\s*\{)|\A\s*(?:```\w*\s*)?\[(?=\s*\])", reply))[:1]
    )
    lists = [_items(reply[opening.end() :]) for opening in reversed(openings[-_MOST_LISTS:])]
    return max(lists, key=lambda found: len(found[0]), default=([], False))


def _items(text: str) -> tuple[list[Any], bool]:
    """Read the items of a list, from after its opening bracket. A damaged item costs only itself."""
    text = _STRING_OR_LAST_COMMA.sub(lambda found: found[1] or "", text)
    opening = re.match(r'\s*\{\s*("\w+")', text)
    next_item = re.compile(rf"\{{\s*{opening[1]}" if opening else r"\Z.")
    items, at, is_whole = [], 0, True
    while (between := _BETWEEN.match(text, at)) and not text.startswith("]", at := between.end()):
        try:
            item, at = _DECODER.raw_decode(text, at)
            items.append(item)
        except (ValueError, RecursionError):
            if not (found := next_item.search(text, at + 1)):
                return items, False
            at, is_whole = found.start(), False
    return items, is_whole
