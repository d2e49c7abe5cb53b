"""The public Python functions, which the package root exports. They turn records into dicts, and hold no logic."""
