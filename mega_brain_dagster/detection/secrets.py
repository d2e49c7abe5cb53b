"""Keys, tokens and passwords in text. Only their place and kind leave this module, never their value.

One automaton finds the few places where a secret could stand. detect-secrets is loaded only when one of them is
shaped like a key, and only its pattern matching is used: its verification, which calls the issuer, never runs.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.records import Chunk, Source
from mega_brain_dagster.detection.source_text import SourceText

if TYPE_CHECKING:
    from detect_secrets.plugins.base import BasePlugin

_KEY_FILE_HEADERS = ("-----begin", "---- begin", "putty-user")
# Each plugin, with folded text that its findings contain. Those that take any hex digest for a key are left out.
_PLUGINS = {
    "AWSKeyDetector": ("akia", "asia", "abia", "acca", "a3t"),
    "AzureStorageKeyDetector": ("accountkey=",),
    "BasicAuthDetector": ("@",),
    "GitHubTokenDetector": ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"),
    "GitLabTokenDetector": (
        *("glpat-", "gldt-", "glft-", "glsoat-", "glrt-", "glcbt-", "glimt-", "glptt-", "glagent-", "gloas-"),
        "gr1348941",
    ),
    "JwtTokenDetector": ("eyj",),
    "MailchimpDetector": tuple(f"-us{digit}" for digit in range(1, 10)),
    "NpmDetector": ("_authtoken",),
    "OpenAIDetector": ("t3blbkfj",),
    "PrivateKeyDetector": _KEY_FILE_HEADERS,
    "PypiTokenDetector": ("pypi-age",),
    "SendGridDetector": ("sg.",),
    "SlackDetector": ("xox", "hooks.slack.com"),
    "SquareOAuthDetector": ("sq0csp-",),
    "StripeDetector": ("k_live_",),
    "TelegramBotTokenDetector": (":aa",),
}
_PLUGIN_OF = {marker: plugin for plugin, markers in _PLUGINS.items() for marker in markers}
# Key formats that detect-secrets does not know.
_PREFIXES = ("sk-", "github_pat_", "aiza", "hf_", "npm_", "gsk_", "xai-", "shpat_", "whsec_")
_PASSWORD_NAMES = ("password", "passwd", "passphrase", "passcode", "senha")
_KEY_NAMES = (
    *(f"{kind}{gap}key" for kind in ("api", "access", "private", "license") for gap in ("", " ", "_", "-")),
    *("secret", "token", "bearer", "chave", "segredo"),
)
_CODE_NAMES = (" pin", "access code", "door code", "alarm code", "codigo de acesso", "codigo da porta")
_MARKERS = (*_PLUGIN_OF, *_PREFIXES, *_PASSWORD_NAMES, *_KEY_NAMES, *_CODE_NAMES)

# What is read around a marker is bounded, which keeps the scan linear.
_BEFORE, _AFTER = 160, 1200
_LONG_RUN = re.compile(r"[\w+/=.:-]{20}", re.ASCII)
_DIGIT_OR_CAPITAL = re.compile(r"[\dA-Z]")
_SHORTEST_KEY = 12
_SHORTEST_PASSWORD = 6
# These are spoken of far more often than asked for, so only a value that follows at once counts.
_COMMON_WORDS = ("secret", "segredo", "bearer")
_ANSWER_REACH = 200
_SPACED_WORD = re.compile(r"\S+")
_AROUND_VALUE = "\"'`“”‘’.,;:?()[]*"
# Digits alone count only as a whole reply, or at its start.
_PIN = re.compile(r"(?<=\n)\d{4,12}(?:[,.!]?(?:\n|$)|, )")
# "PIN" is a common word too, so its digits must follow its verb, or open the reply to its question.
_CODE = re.compile(r"\b(?:[ a-z]{0,30}?(?: is| was| e|:) |[^.?!\n]{0,40}\?\s+(?:it'?s |it is |e )?)(\d{4,12})\b")
_NO_SECRET = re.compile(r"[^@]+@[^@]+\.\w+|[$\d.,:]+(?:[a-z]{1,2}|-\w+)|1password\S*|\w+['’]s", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"://[^\s/:@]+:[^\s/@]+$")
_PREFIXED_KEY = re.compile(r"(?<![\w/-])(?:sk-|github_pat_|AIza|hf_|npm_|gsk_|xai-|shpat_|whsec_)([\w-]{16,200})")
_GIVEN = re.compile(
    r"""(?:[ _-]?(?:access[ _-])?key)?(?:[ ](?:for|to|of|on|d[aeo]|para)(?:[ ][\w.-]{1,30}){1,3}?)?["'`*]{0,3}
    (?:[ ]?(?::=|=>|[:=])\*{0,2}[ ]?|[ ](?P<verb>is|was|e|era|sera)(?:[ ](?:now|still|just|agora))?[:,]?[ ]
    |(?<=bearer)[ ])
    (?P<quote>["'`])?(?P<value>[^\s"'`]{4,200})""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(
    r"^[$%<{\[(/~*]|[(\[{<]|://|\.\.\.|(.)\1{5}|example|exemplo|your|placeholder|redacted|changeme|^pass(?:word)?$"
    r"|^[a-z_]\w*(?:\.[a-z_]+)+$",
    re.IGNORECASE,
)
# "The password is required" describes a password; "the password is swordfish" gives one away.
_DESCRIPTION = re.compile(
    r"\w+(?:ed|ing|ly|ble|ive|ant|ent|ess|ary|ad[ao]|id[ao]|vel|nte|ria)|\w+'\w+"
    r"|wrong|weak|strong|long|short|good|safe|secure|empty|blank|right|correct|incorrect|valid|invalid|optional|hard"
    r"|easy|gone|dead|lost|reset|there|here|that|this|what|like|just|very|still|also|only|never|always|your|their"
    r"|fraca|forte|segura|longa|curta|muito|sempre|como|para"
)


class _Finding(NamedTuple):
    """The place and kind of one secret. One that is not certain keeps a chunk from being quoted, but fails no audit."""

    offset: int
    kind: str
    certain: bool = True


def chunks_with_secrets(source: SourceText) -> set[int]:
    """Return the positions of the chunks that hold, or likely hold, a key, token or password."""
    return {source.locate(found.offset, found.offset)[0] for found in _findings(source.text, source.folded)}


def without_labelling_secrets(source: Source) -> Source:
    """Return the source without any heading, title or link that holds a secret."""
    labels = [label for label in {source.title, source.url, *(chunk.heading for chunk in source.chunks)} if label]
    secret = {labels[position] for position in chunks_with_secrets(SourceText.of([Chunk(label) for label in labels]))}
    if not secret:
        return source
    return replace(
        source,
        title=None if source.title in secret else source.title,
        url=None if source.url in secret else source.url,
        chunks=tuple(chunk._replace(heading=None) if chunk.heading in secret else chunk for chunk in source.chunks),
    )


def secret_lines(text: str) -> list[tuple[int, str]]:
    """Return the line number, from 1, and the kind of secret, for each line of a file that holds one."""
    kinds: dict[int, str] = {}
    line, counted = 1, 0
    for found in (found for found in _findings(text, fold_aligned(text)) if found.certain):
        line += text.count("\n", counted, found.offset)
        counted = found.offset
        kinds.setdefault(line, found.kind)
    return list(kinds.items())


def _findings(text: str, folded: str) -> Iterator[_Finding]:
    """Yield each secret in a text, by looking around the markers that the automaton finds in its folded form."""
    read_up_to: dict[str, int] = {}
    for index, start, end in _automaton().find_matches_as_indexes(folded.encode()):
        marker = _MARKERS[index]
        if marker in _CODE_NAMES:
            if code := _CODE.match(folded, end, end + _ANSWER_REACH):
                yield _Finding(code.start(1), "Password", certain=False)
            continue
        plugin = _PLUGIN_OF.get(marker)
        if plugin and start >= read_up_to.get(plugin, 0) and (candidate := _candidate(marker, text, start)):
            # One long word may hold many markers.
            read_up_to[plugin] = start + len(candidate) // 2 - _BEFORE
            detector = _detector(plugin)
            if any(not _PLACEHOLDER.search(value) for value in detector.analyze_string(candidate)):
                yield _Finding(start, str(detector.secret_type))
        if marker in _PREFIXES:
            if (key := _PREFIXED_KEY.match(text, start)) and _looks_random(key[1]):
                yield _Finding(start, "API Key")
        elif not plugin and (given := _GIVEN.match(folded, end, end + _AFTER)):
            value = text[given.start("value") : given.end("value")].rstrip(".,;:)*")
            if marker in _PASSWORD_NAMES:
                yield from _password(start, value, spoken=bool(given["verb"]), quoted=bool(given["quote"]))
            elif len(value) >= _SHORTEST_KEY and _looks_random(value):
                yield _Finding(start, "API Key or Token")
        if not (plugin or marker in _PREFIXES or marker in _COMMON_WORDS):
            yield from _given_later(marker, text, end)


def _given_later(marker: str, text: str, end: int) -> Iterator[_Finding]:
    """Yield the secrets that follow soon after their name, as the answer does after "What is the password?"."""
    for word in _SPACED_WORD.finditer(text, end, end + _ANSWER_REACH):
        value = word[0].strip(_AROUND_VALUE)
        is_given = len(value) >= _SHORTEST_KEY and _looks_random(value) and "/" not in value
        if marker in _PASSWORD_NAMES:
            is_given = _looks_like_password(value) or bool(_PIN.match(text, word.start()))
        if is_given and not _NO_SECRET.fullmatch(value):
            yield _Finding(word.start(), "Password" if marker in _PASSWORD_NAMES else "API Key", certain=False)


def _looks_like_password(value: str) -> bool:
    """Tell whether a word is long enough for a password, and mixes its letters with digits or signs."""
    mixes = re.search(r"[^\W\d_]\d|\d[^\W\d_]|[^\W\d_][!@#$%&*_]+\w|[a-z]-[A-Za-z]+-\d", value)
    return len(value) >= _SHORTEST_PASSWORD and bool(mixes) and not _PLACEHOLDER.search(value)


def _candidate(marker: str, text: str, at: int) -> str | None:
    """Return the text around a plugin's marker if it has the shape of a key, else None."""
    if marker == "@":
        password = _URL_PASSWORD.search(text, max(0, at - _BEFORE), at)
        return f"{password[0]}@" if password else None
    tail = text[at : at + _AFTER].partition("\n")[0]
    if marker in _KEY_FILE_HEADERS:
        return tail
    word = text[max(0, at - _BEFORE) : at].rpartition("\n")[2].rpartition(" ")[2] + tail.partition(" ")[0]
    return word if _LONG_RUN.search(word) and _DIGIT_OR_CAPITAL.search(word) else None


def _password(at: int, value: str, *, spoken: bool, quoted: bool) -> Iterator[_Finding]:
    """Yield a finding if the value that follows the word "password" is one, and no placeholder or description."""
    if len(value) < 4 or _PLACEHOLDER.search(value):
        return
    if re.search(r"\d|\w[!@#$%&*]", value) or (quoted and len(value) >= 6):
        yield _Finding(at, "Password")
    elif spoken and not _DESCRIPTION.fullmatch(fold_aligned(value)):
        yield _Finding(at, "Password", certain=False)


def _looks_random(value: str) -> bool:
    """Tell whether a value mixes letters and digits, or both cases, as no word or name does."""
    if _PLACEHOLDER.search(value):
        return False
    return bool(re.search(r"[A-Za-z]\d|\d[A-Za-z]", value)) or len(re.findall(r"[a-z][A-Z]", value)) * 5 > len(value)


@cache
def _automaton() -> BytesAhoCorasick:
    """Return the automaton that finds all markers in one pass."""
    markers = [marker.encode() for marker in _MARKERS]
    return BytesAhoCorasick(markers, matchkind=MatchKind.LeftmostLongest, implementation=Implementation.DFA)


@cache
def _detector(plugin: str) -> "BasePlugin":
    """Return the plugin of detect-secrets with this class name. The library takes long to load."""
    from detect_secrets.plugins import (
        aws,
        azure_storage_key,
        basic_auth,
        github_token,
        gitlab_token,
        jwt,
        mailchimp,
        npm,
        openai,
        private_key,
        pypi_token,
        sendgrid,
        slack,
        square_oauth,
        stripe,
        telegram_token,
    )

    classes = (
        aws.AWSKeyDetector,
        azure_storage_key.AzureStorageKeyDetector,
        basic_auth.BasicAuthDetector,
        github_token.GitHubTokenDetector,
        gitlab_token.GitLabTokenDetector,
        jwt.JwtTokenDetector,
        mailchimp.MailchimpDetector,
        npm.NpmDetector,
        openai.OpenAIDetector,
        private_key.PrivateKeyDetector,
        pypi_token.PypiTokenDetector,
        sendgrid.SendGridDetector,
        slack.SlackDetector,
        square_oauth.SquareOAuthDetector,
        stripe.StripeDetector,
        telegram_token.TelegramBotTokenDetector,
    )
    return next(each() for each in classes if each.__name__ == plugin)
