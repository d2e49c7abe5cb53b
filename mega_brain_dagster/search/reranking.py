"""Judging the best candidates again with a cross-encoder: which model, when it is loaded, and what it reads."""

import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.language import Language
from mega_brain_dagster.search.cross_encoder import CrossEncoder, converted_folder, load_cross_encoder
from mega_brain_dagster.search.model_files import ENGLISH_RERANKER, MULTILINGUAL_RERANKER, HubUnreachable, Model
from mega_brain_dagster.search.query import ParsedQuery
from mega_brain_dagster.search.ranking import Candidate, Ranker, best_first, weighted

AUTO, OFF = "auto", "off"
# As many as two cores judge in about 0.7 s. The multilingual model has twice the layers.
_DEPTHS = {"english": 44, "multilingual": 24}
_LOOKED_AT = 10
_FEWEST_FOREIGN = 4
"""Of the first candidates, to call for the multilingual model."""
_CONTEXT_WORDS, _TITLE_WORDS = 24, 8
_SECONDS_TO_RETRY = 300
_SERVER_PATIENCE = 4


@dataclass(frozen=True, slots=True)
class _Loading:
    future: Future[CrossEncoder]
    since: float
    fetches: bool


_loading: dict[str, _Loading] = {}
_lock = threading.Lock()
_serving = threading.Event()


def fetch_in_background(home: Home, setting: str, language: Language) -> None:
    """For a server: fetch the model now, and from here on answer without one that is still on its way."""
    _serving.set()
    if setting != OFF:
        _load(_model(home, setting, language == "en"))


def start_loading(home: Home, setting: str, language: Language) -> None:
    """Load the likely model beside the index, if it is on this machine."""
    if setting != OFF and converted_folder(model := _model(home, setting, language == "en")).is_dir():
        _load(model)


def rerank(
    home: Home, setting: str, query: ParsedQuery, ranker: Ranker, ranked: Sequence[Candidate]
) -> tuple[list[Candidate], str, str | None]:
    """The candidates in their new order, the name of the weights that scored them, and a warning."""
    if setting == OFF or not ranked:
        return list(ranked), "first", None
    first = [candidate.passage.language for candidate in ranked[:_LOOKED_AT]]
    is_english = query.language == "en" and first.count("pt") * _LOOKED_AT < _FEWEST_FOREIGN * len(first)
    model = _model(home, setting, is_english)
    loading = _load(model)
    if loading.fetches and _serving.is_set() and not wait([loading.future], _SERVER_PATIENCE).done:
        return list(ranked), "first", "The ranking model is still being fetched, so this was ranked by words alone."
    try:
        encoder = loading.future.result()
    except HubUnreachable as error:
        remedy = "Ask again online, or set recall.reranker to off in config/settings.yaml."
        return list(ranked), "first", f"{error}, so this was ranked by words alone. {remedy}"
    name = "multilingual" if model.name == MULTILINGUAL_RERANKER else "english"
    judged, rest = ranked[: _DEPTHS[name]], ranked[_DEPTHS[name] :]
    logits = encoder.score(query.text, [_shown(query, ranker, candidate) for candidate in judged])
    for candidate, logit in zip(judged, logits, strict=True):
        candidate.measures |= {"reranker": logit / 4, "first": candidate.score / 4}
        candidate.measures["general_reranker"] = query.is_general * max(logit, 0) / 4
        candidate.score = weighted(name, candidate.measures)
    judged = best_first(judged)
    # The others keep their order, below all that were judged.
    shift = judged[-1].score - rest[0].score - 0.01 if rest else 0
    for candidate in rest:
        candidate.score += shift
    return [*judged, *rest], name, None


def _shown(query: ParsedQuery, ranker: Ranker, candidate: Candidate) -> str:
    """The passage with what a reader would know of it. A handbook seldom says whose it is, so that is added."""
    passage, source = candidate.passage, candidate.source
    in_name = zip(query.terms, ranker.in_name(passage.source), strict=True)
    parts = [term.label for term, held in in_name if held and term.kind == "name"]
    if candidate.speaker in query.speakers:
        parts.append(candidate.speaker or "")
    elif source and not candidate.speaker and source.title not in passage.above:
        parts.append(" ".join(source.title.split()[:_TITLE_WORDS]))
    parts.append(" ".join(passage.above.replace(" > ", ", ").split()[-_CONTEXT_WORDS:]))
    above = ", ".join(filter(None, parts))
    return f"{above}{' ' if above.endswith(('?', '.', ':')) else ': '}{passage.text}" if above else passage.text


def _model(home: Home, setting: str, is_english: bool) -> Model:
    return Model.named(home, setting if setting != AUTO else ENGLISH_RERANKER if is_english else MULTILINGUAL_RERANKER)


def _load(model: Model) -> _Loading:
    """Each model is loaded once in a process. An unreachable hub is left alone for a while."""
    folder = converted_folder(model)
    with _lock:
        known = _loading.get(str(folder))
        error = known and known.future.done() and known.future.exception()
        waits = known and isinstance(error, HubUnreachable) and time.monotonic() - known.since < _SECONDS_TO_RETRY
        if known and (not error or waits):
            return known
        loading = _loading[str(folder)] = _Loading(Future(), time.monotonic(), not folder.is_dir())
    if loading.fetches and not model.folder:
        print(f"Fetching the ranking model {model.name}, once, into {folder.parent}.", file=sys.stderr)  # noqa: T201

    def load() -> None:
        try:
            loading.future.set_result(load_cross_encoder(model))
        except Exception as error:
            loading.future.set_exception(error)

    # Only a download may be cut off at exit: a native library that is stopped while it loads can crash the process.
    threading.Thread(target=load, daemon=loading.fetches).start()
    return loading
