"""The files in `memory/`: the profile, the remembered items, and the record of what was asked."""
