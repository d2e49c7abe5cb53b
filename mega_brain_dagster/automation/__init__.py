"""Tasks: Markdown files that say what to run, with which inputs, and what counts as done. `running` is the way in."""
