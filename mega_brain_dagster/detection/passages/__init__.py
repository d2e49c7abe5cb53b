"""Passages worth quoting. Import `find_passages` from `finder`; `facets` names their kinds and is cheap to import."""
