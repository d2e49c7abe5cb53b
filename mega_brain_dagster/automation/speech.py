"""Speech to text by faster-whisper. `python -m` runs this on one recording, and it prints what it hears as JSON lines.

A process of its own gives the model's memory back, and lets a crash fail one recording only.
"""

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from faster_whisper import BatchedInferencePipeline, WhisperModel
from faster_whisper.transcribe import Segment
from faster_whisper.vad import get_speech_timestamps
from numpy.typing import NDArray

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.search.models import Model, ModelError
from mega_brain_dagster.sources.audio import SAMPLE_RATE, samples_of
from mega_brain_dagster.sources.limits import Unreadable
from mega_brain_dagster.sources.pieces import ends_sentence
from mega_brain_dagster.sources.recordings import Heard

Sound = NDArray[np.float32]

_FILES = (("config.json",), ("tokenizer.json",), ("vocabulary.txt", "vocabulary.json"), ("model.bin",))
_TURBO = "mobiuslabsgmbh/faster-whisper-large-v3-turbo"
_HUB_NAMES = {"large": "Systran/faster-whisper-large-v3", "turbo": _TURBO, "large-v3-turbo": _TURBO}
_BLOCK_SECONDS = 600
_LAST_SECONDS = 20
"""A block is cut at the quietest half second of this many at its end."""
_BATCH = 3
"""Half minutes of speech that are decoded together. Each takes memory."""
_REPETITIVE, _NO_SPEECH, _UNSURE = 2.4, 0.6, -1.0
"""Whisper's own thresholds for a segment's compression ratio, chance of no speech, and mean log probability."""
_LEFT_OVER = {"min_speech_duration_ms": 2000, "min_silence_duration_ms": 300}
_PAUSE_SECONDS, _LONGEST_SECONDS = 1, 15
_LANGUAGES = ("en", "pt")
_LEAST_PROBABILITY = 0.2


def hear(home: Home, file: Path) -> Iterator[Heard]:
    """Yield the speech in a recording, in any order. Raises `Unreadable` for a fault of the file or the model."""
    model, offset = None, 0.0
    for block in _blocks(file):
        if not model and get_speech_timestamps(block):
            model = _load_model(home)
            _require_language(model, block)
        if model:
            yield from (Heard(offset + start, offset + end, text) for start, end, text in _hear_block(model, block))
        offset += len(block) / SAMPLE_RATE


def _hear_block(model: WhisperModel, block: Sound) -> Iterator[Heard]:
    """Yield the sentences in a block. Only what the voice detector takes for speech reaches the model."""
    # Only the words' own times are right after a long pause, and batches more than pay for finding them.
    options = {"language": "en", "multilingual": True, "beam_size": 1, "word_timestamps": True}
    unheard = block.copy()
    for segment in BatchedInferencePipeline(model).transcribe(block, batch_size=_BATCH, **options)[0]:
        for heard in _sentences(segment):
            unheard[round(heard.start * SAMPLE_RATE) : round(heard.end * SAMPLE_RATE)] = 0
            yield heard
    # In a batch the model may stop early or loop. The slower way, which tries again, takes the speech that is left.
    left = {"vad_filter": True, "vad_parameters": _LEFT_OVER, "condition_on_previous_text": False}
    for segment in model.transcribe(unheard, **left, **options)[0]:
        yield from _sentences(segment)


def _sentences(segment: Segment) -> Iterator[Heard]:
    """Cut a segment at each sentence end and pause. A loop, or what the model doubts to be speech, gives nothing."""
    is_doubtful = segment.no_speech_prob > _NO_SPEECH and segment.avg_logprob < _UNSURE
    if is_doubtful or segment.compression_ratio > _REPETITIVE:
        return
    words, first = segment.words, 0
    for after, word in enumerate(words, 1):
        ends = after == len(words) or ends_sentence(word.word) or words[after].start - word.end > _PAUSE_SECONDS
        if ends or word.end - words[first].start > _LONGEST_SECONDS:
            text = " ".join("".join(each.word for each in words[first:after]).split())
            text = text.replace(": ", ", ")  # In a transcript, a colon makes the words before it a speaker.
            if any(map(str.isalnum, text)):
                yield Heard(words[first].start, word.end, text)
            first = after


def _blocks(file: Path) -> Iterator[Sound]:
    """Yield a recording's sound in blocks that end in a pause, so that memory does not grow with its length."""
    held = bytearray()
    for piece in samples_of(file):
        held += piece
        if len(held) >= 2 * SAMPLE_RATE * _BLOCK_SECONDS:
            sound = _as_sound(held)
            loudness = np.square(sound[-_LAST_SECONDS * SAMPLE_RATE :]).reshape(-1, SAMPLE_RATE // 2).sum(axis=1)
            end = len(sound) - round((len(loudness) - loudness.argmin() - 0.5) * SAMPLE_RATE / 2)
            del held[: 2 * end]
            yield sound[:end]
    yield _as_sound(held)


def _as_sound(samples: bytearray) -> Sound:
    sound: Sound = np.divide(np.frombuffer(samples, np.int16), 2**15, dtype=np.float32)
    return sound


def _load_model(home: Home) -> WhisperModel:
    """Load the model that the settings name, and fetch it first if need be."""
    name = load_settings(home).transcription.model
    model = Model.named(home, name)
    if not model.folder and "/" not in name:
        model = Model.named(home, _HUB_NAMES.get(name, f"Systran/faster-whisper-{name}"))
    try:
        is_new = not model.local_file(_FILES[-1])
        files = [model.file(_FILES[0])]
        if files[0] and is_new:
            model.file(["preprocessor_config.json"])  # Only some models have one.
        files += [model.file(choices) for choices in _FILES[1:]]
        if not (all(files) and files[-1]):
            raise ModelError(f"{name} is no model for faster-whisper, which has a model.bin and a tokenizer.json.")
        return WhisperModel(str(files[-1].parent), "cpu", compute_type="int8")
    except Exception as error:  # Each of the libraries has errors of its own.
        cause = error if isinstance(error, ModelError) else f"The speech model {name} cannot be loaded ({error})."
        remedy = "Run again, or name another model or a folder as transcription.model in config/settings.yaml."
        raise Unreadable(f"{cause} {remedy}", transient=True) from None


def _require_language(model: WhisperModel, block: Sound) -> None:
    """Refuse speech that begins in another language than ours."""
    if model.model.is_multilingual:
        language, _, probabilities = model.detect_language(block, vad_filter=True, language_detection_segments=3)
        if sum(probability for name, probability in probabilities if name in _LANGUAGES) < _LEAST_PROBABILITY:
            raise Unreadable(
                f"Its language sounds like `{language}`, and only English and Portuguese are transcribed. "
                "If that is wrong, cut off its opening, or put a transcript beside it.",
                "skipped",
            )


def _main() -> None:
    # The next line that is printed after the parent has gone ends this process.
    with suppress(AttributeError):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        for heard in hear(Home.locate(sys.argv[1]), Path(sys.argv[2])):
            _tell(heard)
    except Unreadable as refusal:
        _tell({"message": str(refusal), "status": refusal.status, "transient": refusal.transient})


def _tell(record: object) -> None:
    sys.stdout.write(json.dumps(record) + "\n")
    sys.stdout.flush()


if __name__ == "__main__":
    _main()
