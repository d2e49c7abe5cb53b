"""Text to mentions. Pure functions; the language data is YAML."""
