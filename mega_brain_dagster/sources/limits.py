"""The limits on one file, all far above real use. `docs/formats.md` lists them."""

MEGABYTE = 2**20

LARGEST_FILE = 100 * MEGABYTE
LARGEST_UNPACKED = 200 * MEGABYTE
MOST_LINES = 2_000_000
MOST_PARTS = 50_000
MOST_PAGES = 5_000
DEEPEST_NESTING = 200
DEEPEST_HTML = 2_000
"""Higher, since pages leave tags open."""

LARGEST_IN_PROCESS = 5 * MEGABYTE
"""A larger text file is read in a child process, where the next three limits hold."""
MOST_MEMORY = 2048 * MEGABYTE
BASE_SECONDS = 60
SECONDS_PER_MEGABYTE = 3

MEMORY_PER_CHARACTER = 100
"""The bytes of the machine's memory for each character of a file's text. A scan of dense prose takes about half."""
