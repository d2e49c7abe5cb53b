"""The Dagster assets. `graph` makes them from the step table in `refresh.py`; `metadata` says what each shows."""
