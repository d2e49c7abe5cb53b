import pytest

from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.passages.cutter import cut_passages
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.rows import Cue, caption_chunks


@pytest.mark.parametrize("ending", ["", "."])
def test_captions_without_punctuation_are_cut_at_their_pauses(ending):
    cues, seconds = [], 0.0
    for point, length in enumerate([7, 11, 5, 9, 12, 6, 8]):
        for line in range(length):
            opening = "point" if line else "begin"
            cues.append(Cue(((None, f"{opening} {point} line {line} runs along{ending}"),), seconds))
            seconds += 2.1 if line % 2 else 1.9
        seconds += 1.5
    chunks = caption_chunks(cues, Notes())
    passages = [chunks[p.chunk].text[p.start : p.end] for p in cut_passages(SourceText.of(chunks))]
    assert len(passages) > 3
    if ending:
        assert not any("\n" in chunk.text for chunk in chunks)
    else:
        assert all(passage.startswith("begin") for passage in passages)
