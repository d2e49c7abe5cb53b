"""One module for each format. Each has `read(data) -> list[Source]`, and is registered in `sources.reading`."""
