"""Reading the registry: lookups, lists, differences and users' own SQL."""
