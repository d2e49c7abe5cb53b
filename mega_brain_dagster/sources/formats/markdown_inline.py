"""Markdown inside a paragraph: keep the words, drop the marks and the link targets.

No pattern here scans past the next character that could start it again, which keeps the time linear. Each
alternative opens with a plain character, which lets the search skip to the next of those.
"""

import html
import re

_INLINE_TAGS = (
    "a|abbr|b|big|cite|code|del|em|font|i|img|input|ins|kbd|mark|path|s|samp|small|source|span|strike|strong|sub|sup|"
    "svg|time|tt|u|var|wbr"
)
BLOCK_TAGS = (
    "article|aside|audio|blockquote|body|br|button|caption|center|col|colgroup|dd|details|div|dl|dt|embed|figcaption|"
    "figure|footer|form|h[1-6]|head|header|hr|html|iframe|label|li|link|main|meta|nav|object|ol|p|picture|pre|section|"
    "summary|table|tbody|td|tfoot|th|thead|tr|ul|video"
)
_TARGET = r"(?:\((?:[^()\n]++|\([^()\n]*+\))*+\)|\[(?!\d+:\d\d)[^\[\]\n]*+\])"
_MARKUP = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|\\(?=\n|\Z)"
    r"|``?+`?+(?P<code>[^`]++)`++|``*+"
    rf"|!\[[^\[\]]*+\]{_TARGET}|!\[\[[^\[\]]*+\]\]"
    r"|\[\^[^\[\]\s]++\]:?"
    r"|\[\[(?:[^\[\]|]*+\|)?(?P<wiki>[^\[\]]++)\]\](?!\()"
    rf"|\[(?P<label>(?:[^\[\]\\]++|\\[^\[]|\[[^\[\]\\]*+\])*+)\]{_TARGET}"
    r"|<(?:https?://|mailto:)[^<>\s]*+>"
    rf"|</?(?i:{_INLINE_TAGS})(?:\s[^<>]*+)?/?>"
    rf"|<(?P<block>/?(?i:{BLOCK_TAGS}))(?:\s[^<>]*+)?/?>"
    r"|<%[^<%]*+%>|\{%[^{%]*+%\}|\{\{[<%][^{}]*+\}\}|\{:[^{}]*+\}|\{#[\w:.-]++\}"
    r"|&(?P<entity>#?\w{1,30});"
    r"|==(?<![\w=]==)(?P<marked>[^\s=](?:[^=]++|=(?!=))*+)(?<=\S)==(?!=)"
    r"|\*(?P<stars>\**+)|_(?P<scores>_*+)|~~"
    r"|<!--(?:(?!<!--|-->)[\s\S])*+-->"
    r"|:(?P<address>//[^\s<>*\[\]`\\]++)"
)
_MARKS = "[*\\`_<&{~="
_ADDRESS_ASIDE = re.compile(r" \(https?://[^\s()]*+\)")


def plain(text: str) -> str:
    """The words of a paragraph. Its line feeds stay, so that each line keeps its number."""
    if " (http" in text:
        text = _ADDRESS_ASIDE.sub("", text)
    # Most speech has no mark but the bold of its label, and a search for one character is far faster than a pattern.
    if text.startswith("**"):
        text = text[2:].replace("**", "", 1) if "\\*" not in text[:200] and "`" not in text[:200] else text
    for mark in _MARKS:
        if mark in text:
            return _MARKUP.sub(_replace, text)
    return text


def _replace(match: re.Match[str]) -> str:
    kind = match.lastgroup
    if kind is None:
        return "\n" * match[0].count("\n")
    if kind in ("stars", "scores"):
        return "" if _is_emphasis(match) else match[0]
    if kind == "wiki":
        return match[kind].partition("#^")[0].replace("#", " > ").strip(" >")
    if kind in ("label", "marked"):
        return "" if match[kind].startswith(("http://", "https://")) else plain(match[kind])
    if kind == "entity":
        return html.unescape(match[0]).replace("\n", " ")
    if kind == "address":
        return match[0]
    return " " + "\n" * match[0].count("\n") if kind == "block" else match[kind]


def _is_emphasis(match: re.Match[str]) -> bool:
    """Not the sign in `2 * 3` or `2*3`, nor the line in `snake_case`, nor a blank to fill in."""
    start, end = match.span()
    before, after = match.string[start - 1 : start], match.string[end : end + 1]
    if len(match[0]) > 3 and "_" in match[0]:
        return False
    if before.isalnum() and after.isalnum():
        # Inside a word, only bold that has a partner nearby is markup.
        return match[0] == "**" and match.string.count("**", max(0, start - 100), end + 100) > 1
    return match[0] == "**" or bool(before.strip() or after.strip())
