"""Sentences of an agent's session that state a decision, a failure or a change of course."""

import re
from collections.abc import Iterator

from mega_brain_dagster.core.text import fold, sentence_spans
from mega_brain_dagster.registry.items import ItemKind

_WE = r"(?:i|we)(?:'ll| will|'re going to|'m going to| should)|let's|let me"
# In order of precedence, over folded text. Giving up one way for another also names a failure and a decision.
_CUES: dict[ItemKind, str] = {
    "change_of_course": rf"""
        (?:{_WE}) (?:revert|roll back|undo|switch|abandon|go back)\b | \b(?:switch|pivot)(?:ed|ing) (?:to|from|away)\b
        | \b(?:different|another|new|simpler|alternative|wrong) (?:approach|strategy)\b
        | \bchange of (?:plans?|course)\b | \bon second thoughts?\b | \bscrap that\b
        | \b(?:reverted|rolled back|abandoned)\b | \binstead[,.:!]? ?$
        | ^instead, | ^(?:wait|actually)\b.{{0,40}}\b(?:wrong|not right|mistake|already tried)\b | \bi was wrong\b
        | \b(?:mudanca de planos?|outra abordagem|pensando bem|revertemos|reverti|desistimos|mudamos para)\b
        | \b(?:vou|vamos) (?:reverter|desfazer|voltar atras|mudar para|trocar)\b
    """,
    "decision": rf"""
        \b(?:decided|chose|opted|settled on|agreed (?:to|on|that))\b | \bdecision(?::| is\b| was\b)
        | (?:{_WE}) (?:use|go with|keep|stick|adopt|standardi[sz]e)\b | \b(?:going|went) with\b | \bfrom now on\b
        | \bthe (?:\w+ )?(?:fix|solution|approach|plan) (?:is|was)\b | ^solution: | \b(?:now uses?|use) .+ instead of\b
        | ^(?:always|never) (?!mind)\w+
        | \b(?:decidi|decidimos|decidido|optei|optamos|escolhi|escolhemos|a solucao (?:e|foi)|de agora em diante)\b
        | \bdecisao: | \b(?:vou|vamos) (?:usar|adotar|manter)\b
    """,
    "failure": r"""
        \b(?:failed|fails|failing|broke|broken|crash(?:ed|es|ing)|timed out|deadlocked)\b | \broot cause\b
        | \b(?:did|does|do|is|are|was|wo)(?:n't| not) work(?:ing)?\b | \b(?:was|is) caused by\b
        | \bthe (?:\w+ )?(?:issue|problem|bug|cause|error|failure) (?:is|was)\b | ^(?:the )?(?:issue|problem|error):
        | \b(?:falhou|falharam|falhando|quebrou|travou|deu erro|causa raiz|nao funcion\w+)\b
        | \b(?:o (?:problema|erro) (?:e|era))\b
    """,
}
_PATTERNS = {kind: re.compile("|".join(re.split(r"\s+\| ", cues.strip()))) for kind, cues in _CUES.items()}
_DENIED = re.compile(
    r"\b(?:no|not|nothing|none|never|0|zero|no longer|if|whether|why|unless|nada|nenhum|nao|ainda nao)"
    r"(?: \w+){0,2} $|n't (?:\w+ )?$|\bfixed (?:the )?$"
)
_FEWEST_WORDS = 5
_ENOUGH_WORDS = 14


def find_statements(text: str) -> Iterator[tuple[ItemKind, str]]:
    """Verbatim runs of sentences. One that is short, or leads up to something, takes the next one along."""
    spans = list(sentence_spans(text))
    kinds = [_kind(text[start:end]) for start, end in spans]
    at = 0
    while at < len(spans):
        kind, (start, end) = kinds[at], spans[at]
        at += 1
        if not kind:
            continue
        while at < len(spans) and (kinds[at] == kind or (not kinds[at] and _goes_on(text, start, end))):
            end = spans[at][1]
            at += 1
        if len(text[start:end].split()) >= _FEWEST_WORDS:
            yield kind, text[start:end]


def _kind(sentence: str) -> ItemKind | None:
    folded = fold(sentence)
    if folded.endswith("?"):
        return None
    for kind, pattern in _PATTERNS.items():
        if any(not _DENIED.search(folded[max(0, cue.start() - 60) : cue.start()]) for cue in pattern.finditer(folded)):
            return kind
    return None


def _goes_on(text: str, start: int, end: int) -> bool:
    return text[end - 1] == ":" or (text[end] != "\n" and len(text[start:end].split()) < _ENOUGH_WORDS)
