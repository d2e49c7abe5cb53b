"""Invented conversations, drawn from a seed, and the comparison of what was read with what was said."""

import random
from datetime import datetime, timedelta
from typing import NamedTuple

from mega_brain_dagster.sources.reader import read_file

CASTS = [
    ["Helen Marsh", "Oscar Dunn", "Priya Nair"],
    ["João da Silva", "Lúcia Araújo", "Ana Paula dos Reis"],
    ["Zelphine Quastel", "Tadeusz Wrzos", "Nkechi Obuya"],
    ["Kofi", "Ingrid", "Yusuf"],
    ["Marina", "Caio", "Dr. Otávio Lins"],
    ["Speaker 1", "Speaker 2", "Speaker 3"],
    ["SPEAKER_00", "SPEAKER_01", "SPEAKER_02"],
    ["Mary-Jo O'Neil", "Li Wei", "Sam McBride"],
]
SENTENCES = [
    [
        "We review the forecast every Monday.",
        "Our closer takes the final call, and it saves hours.",
        "Here is the thing: nobody reads the playbook.",
        "Can we meet at 10:30 to go over it?",
        "It took 5 minutes to find the invoice.",
        "20 people signed up - far more than we hoped.",
        "I think the quota (about 1.5 million) is too high.",
        "Yes.",
        "Thanks, everyone.",
        "What would you change first?",
    ],
    [
        "A gente revisa a previsão toda segunda.",
        "Nosso vendedor faz a última ligação, e isso poupa horas.",
        "O ponto é este: ninguém lê o manual.",
        "Podemos falar às 10:30 sobre isso?",
        "Levou 5 minutos para achar a nota.",
        "20 pessoas se inscreveram - bem mais do que o esperado.",
        "Acho que a meta (cerca de 1,5 milhão) está alta.",
        "Sim.",
        "Obrigada, pessoal.",
        "O que você mudaria primeiro?",
    ],
]


class Turn(NamedTuple):
    name: str
    start: int
    text: str

    @property
    def end(self):
        return self.start + 1 + len(self.text.split()) // 3

    @property
    def hms(self):
        return hms(self.start)

    @property
    def ms(self):
        return f"{self.start // 60}:{self.start % 60:02}"

    @property
    def at(self):
        """The time of day. It passes noon."""
        return datetime(2025, 3, 4, 11, 57, 13) + timedelta(seconds=self.start)

    @property
    def epoch(self):
        return 1_741_089_433 + self.start

    def spoken(self, minute="minute", second="second", joiner=", "):
        counts = zip(divmod(self.start, 60), (minute, second), strict=True)
        return joiner.join(f"{n} {unit}{'s' * (n != 1)}" for n, unit in counts if n) or f"0 {second}s"


def hms(seconds):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def conversation(seed):
    draw = random.Random(seed)
    cast, sentences = draw.choice(CASTS)[: draw.choice((2, 3))], draw.choice(SENTENCES)
    turns, start = [], draw.randrange(1, 12)
    for _ in range(draw.randrange(6, 12)):
        name = draw.choice([name for name in cast if not turns or name != turns[-1].name])
        turns.append(Turn(name, start, " ".join(draw.sample(sentences, draw.randrange(1, 4)))))
        start = turns[-1].end + draw.randrange(2, 25)
    return turns


def assert_read_back(talk, content, suffix, times="elapsed", above=None):
    """`times` is "elapsed", "from the first", "minutes" (from the first, to the minute) or None. `above` is a title."""
    [source] = read_file(content.encode() if isinstance(content, str) else content, suffix)
    chunks = [chunk for chunk in source.chunks if (chunk.speaker, chunk.text) != (None, above)]
    found = [(chunk.speaker, " ".join(chunk.text.split())) for chunk in chunks]
    assert found == [(turn.name, turn.text) for turn in talk]
    starts = [chunk.start_seconds for chunk in chunks]
    if times == "minutes":
        assert starts == [(turn.at.hour * 60 + turn.at.minute - (11 * 60 + 57)) * 60 for turn in talk]
    elif times:
        assert starts == [turn.start - talk[0].start * (times == "from the first") for turn in talk]
    return source
