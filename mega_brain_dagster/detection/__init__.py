"""The finders of `roles`, `people`, `themes` and `concepts` in text, and the `vocabulary` that they look for."""
