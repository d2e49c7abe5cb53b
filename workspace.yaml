load_from:
  - python_module: mega_brain_dagster.definitions
