"""Seeded inputs for the speed benchmarks."""

import itertools
import random
import re
from pathlib import Path

from mega_brain_dagster.language import guess_language

_INVENTED = Path(__file__).with_name("labels") / "invented.tsv"
_GIVEN_NAMES = ("Ana", "Rui", "Marta", "Owen", "Priya", "Tomas", "Irene", "Caleb", "Lucia", "Henry", "Noor", "Felipe")
_SURNAMES = ("Quintela", "Marsh", "Prado", "Okafor", "Lindqvist", "Teixeira", "Hale", "Moreira", "Brandt", "Castell")
_ASKED = {"en": "And how do you think about that in practice?", "pt": "E como você faz isso na prática?"}
_FILLERS = "also just even still now then here well quite rather maybe often again simply mostly soon".split()  # noqa: SIM905
_BETWEEN_WORDS = re.compile(r"(?<=[a-zà-ú,]) (?=[a-zà-ú])")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


def text_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in text_files(folder))


def reworded(text: str, seed: str) -> str:
    """The text with a filler after every two to six words, so that no run of eight words is that of another copy."""
    chance = random.Random(seed)
    head = _FRONT_MATTER.match(text)
    pieces = _BETWEEN_WORDS.split(text[head.end() if head else 0 :])
    position = chance.randint(1, 4)
    while position < len(pieces):
        pieces[position] = f"{chance.choice(_FILLERS)} {pieces[position]}"
        position += chance.randint(2, 6)
    return (head.group() if head else "") + " ".join(pieces)


def write_invented_corpus(folder: Path, size: int) -> None:
    """Interviews and handbook pages, made of the labels' invented passages, until they have `size` bytes.

    It stands in for the corpus where that is absent. Its vocabulary is far smaller, so its times differ.
    """
    passages: dict[str, list[str]] = {"en": [], "pt": []}
    for row in _INVENTED.read_text("utf-8").splitlines()[1:]:
        text = row.split("\t")[2]
        passages[guess_language(text)].append(text)
    folder.mkdir(parents=True)
    for number in itertools.count():
        chance, language = random.Random(number), "en" if number % 5 else "pt"
        if number % 4:
            parts = [f"## Part {at}\n\n{text}" for at, text in enumerate(chance.sample(passages[language], 25), 1)]
        else:
            guest = f"{chance.choice(_GIVEN_NAMES)} {chance.choice(_SURNAMES)}"
            turns = enumerate(" ".join(chance.sample(passages[language], 3)) for _ in range(60))
            parts = [
                f"Dana Whitlock ({at}:00):\n{_ASKED[language]}\n\n{guest} ({at}:10):\n{text}" for at, text in turns
            ]
        text = reworded("\n\n".join([f"# Invented source {number}", *parts]), str(number))
        if (size := size - (folder / f"invented-{number}.md").write_bytes(text.encode())) <= 0:
            return


def write_large_corpus(corpus: Path, folder: Path, size: int) -> None:
    """Reworded copies of the corpus's files, until they have `size` bytes."""
    left = size
    for copy in itertools.count():
        files = text_files(corpus)
        random.Random(copy).shuffle(files)
        for file in files:
            name = file.relative_to(corpus)
            target = folder / str(copy) / name
            target.parent.mkdir(parents=True, exist_ok=True)
            left -= target.write_bytes(reworded(file.read_text("utf-8"), f"{copy}/{name.as_posix()}").encode())
            if left <= 0:
                return


def write_small_files(folder: Path, count: int) -> None:
    chance = random.Random(count)
    for number in range(count):
        file = folder / f"{number % 100:02}" / f"note-{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"Note {number}: hire a closer at {chance.randint(5, 50)} demos a week.\n")


def distinct_names(count: int) -> list[str]:
    """American, British, Brazilian and Indian names, some with a middle initial or a second surname."""
    from faker import Faker

    Faker.seed(count)
    chance = random.Random(count)
    fakers = [Faker(locale, use_weighting=False) for locale in ("en_US", "en_GB", "pt_BR", "en_IN")]
    names: set[str] = set()
    while len(names) < count:
        faker = chance.choice(fakers)
        middle = chance.choices(["", f"{faker.random_uppercase_letter()}. ", f"{faker.last_name()} "], (8, 1, 1))[0]
        names.add(f"{faker.first_name()} {middle}{faker.last_name()}")
    return sorted(names)
