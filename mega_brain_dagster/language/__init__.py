"""English and Portuguese: the language guesser, the stemmer, and all language data."""

from pathlib import Path

LANGUAGE_DATA = Path(__file__).with_name("data")
