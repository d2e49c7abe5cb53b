"""Reading the registry: lookups, lists and the ENTITY-REGISTRY dict."""
