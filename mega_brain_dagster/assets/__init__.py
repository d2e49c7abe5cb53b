"""The assets, with their checks beside them. `definitions` loads every module here."""
