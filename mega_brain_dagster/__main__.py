"""`python -m mega_brain_dagster` is the `mega-brain` command."""

from mega_brain_dagster.cli import main

if __name__ == "__main__":
    main()
