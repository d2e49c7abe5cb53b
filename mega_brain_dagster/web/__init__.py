"""The reader: a local web app over the functions that the command line calls."""
