"""The reader of each format, which returns the sources in a file. `sources.reader` chooses among them."""
