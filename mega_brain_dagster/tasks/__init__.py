"""Tasks: the Markdown files that say what to run, and the code that runs one of them."""
