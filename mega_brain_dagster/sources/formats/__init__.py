"""One module for each format, with a function `read` that returns its sources. `sources.reading` registers them."""
