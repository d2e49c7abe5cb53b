"""Keys, tokens and passwords in text. Only their place and kind leave this module, never their value.

One automaton finds the few places where a secret could stand. detect-secrets is loaded only when one of them is
shaped like a key, and only its pattern matching is used: its verification, which calls the issuer, never runs.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.records import Chunk, Source
from mega_brain_dagster.detection.source_text import SourceText

if TYPE_CHECKING:
    from detect_secrets.plugins.base import BasePlugin

_KEY_FILE_HEADERS = ("-----begin", "---- begin", "putty-user")
# Each plugin, with folded text that its findings contain. Those that take any hex digest for a key are left out.
_PLUGINS = {
    "aws.AWSKeyDetector": ("akia", "asia", "abia", "acca", "a3t"),
    "azure_storage_key.AzureStorageKeyDetector": ("accountkey=",),
    "basic_auth.BasicAuthDetector": ("@",),
    "github_token.GitHubTokenDetector": ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"),
    "gitlab_token.GitLabTokenDetector": (
        *("glpat-", "gldt-", "glft-", "glsoat-", "glrt-", "glcbt-", "glimt-", "glptt-", "glagent-", "gloas-"),
        "gr1348941",
    ),
    "jwt.JwtTokenDetector": ("eyj",),
    "mailchimp.MailchimpDetector": tuple(f"-us{digit}" for digit in range(1, 10)),
    "npm.NpmDetector": ("_authtoken",),
    "openai.OpenAIDetector": ("t3blbkfj",),
    "private_key.PrivateKeyDetector": _KEY_FILE_HEADERS,
    "pypi_token.PypiTokenDetector": ("pypi-age",),
    "sendgrid.SendGridDetector": ("sg.",),
    "slack.SlackDetector": ("xox", "hooks.slack.com"),
    "square_oauth.SquareOAuthDetector": ("sq0csp-",),
    "stripe.StripeDetector": ("k_live_",),
    "telegram_token.TelegramBotTokenDetector": (":aa",),
}
_PLUGIN_OF = {marker: plugin for plugin, markers in _PLUGINS.items() for marker in markers}
# Key formats that detect-secrets does not know.
_PREFIXES = ("sk-", "github_pat_", "aiza", "hf_", "npm_", "gsk_", "xai-", "shpat_", "whsec_")
_PASSWORD_NAMES = ("password", "passwd", "passphrase", "passcode", "senha")
_KEY_NAMES = (
    *(f"{kind}{gap}key" for kind in ("api", "access", "private", "license") for gap in ("", " ", "_", "-")),
    *("secret", "token", "bearer", "chave", "segredo"),
)
_MARKERS = (*_PLUGIN_OF, *_PREFIXES, *_PASSWORD_NAMES, *_KEY_NAMES)

# What is read around a marker is bounded, which keeps the scan linear.
_BEFORE, _AFTER = 160, 1200
_LONG_RUN = re.compile(r"[\w+/=.:-]{20}", re.ASCII)
_DIGIT_OR_CAPITAL = re.compile(r"[\dA-Z]")
_SHORTEST_KEY = 12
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
    offset: int
    kind: str
    certain: bool = True


def chunks_with_secrets(source: SourceText) -> set[int]:
    """The positions of the chunks that hold a key, token or password, pasted or spoken. A likely one is enough."""
    return {source.locate(found.offset, found.offset)[0] for found in _findings(source.text, source.folded)}


def without_labelling_secrets(source: Source) -> Source:
    """The source without any heading, title or link that holds a secret, since these are shown beside its quotes."""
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
    """The line number, from 1, and the kind of secret, for each line of a file that holds one."""
    kinds: dict[int, str] = {}
    line, counted = 1, 0
    for found in _findings(text, fold_aligned(text)):
        line += text.count("\n", counted, found.offset)
        counted = found.offset
        if found.certain:
            kinds.setdefault(line, found.kind)
    return list(kinds.items())


def _findings(text: str, folded: str) -> Iterator[_Finding]:
    read_up_to: dict[str, int] = {}
    for index, start, end in _automaton().find_matches_as_indexes(folded):
        marker = _MARKERS[index]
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


def _candidate(marker: str, text: str, at: int) -> str | None:
    """The text around a plugin's marker, when it has the shape of a key."""
    if marker == "@":
        password = _URL_PASSWORD.search(text, max(0, at - _BEFORE), at)
        return f"{password[0]}@" if password else None
    tail = text[at : at + _AFTER].partition("\n")[0]
    if marker in _KEY_FILE_HEADERS:
        return tail
    word = text[max(0, at - _BEFORE) : at].rpartition("\n")[2].rpartition(" ")[2] + tail.partition(" ")[0]
    return word if _LONG_RUN.search(word) and _DIGIT_OR_CAPITAL.search(word) else None


def _password(at: int, value: str, *, spoken: bool, quoted: bool) -> Iterator[_Finding]:
    if len(value) < 4 or _PLACEHOLDER.search(value):
        return
    if re.search(r"\d|\w[!@#$%&*]", value) or (quoted and len(value) >= 6):
        yield _Finding(at, "Password")
    elif spoken and not _DESCRIPTION.fullmatch(fold_aligned(value)):
        yield _Finding(at, "Password", certain=False)


def _looks_random(value: str) -> bool:
    """Whether a value mixes letters and digits, or both cases, as no word or name does."""
    if _PLACEHOLDER.search(value):
        return False
    return bool(re.search(r"[A-Za-z]\d|\d[A-Za-z]", value)) or len(re.findall(r"[a-z][A-Z]", value)) * 5 > len(value)


@cache
def _automaton() -> AhoCorasick:
    return AhoCorasick(_MARKERS, matchkind=MatchKind.LeftmostLongest)


@cache
def _detector(plugin: str) -> "BasePlugin":
    module, _, name = plugin.partition(".")
    detector: BasePlugin = getattr(import_module(f"detect_secrets.plugins.{module}"), name)()
    return detector
