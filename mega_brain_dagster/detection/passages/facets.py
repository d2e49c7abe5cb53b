"""The facets that a passage can be sorted into, in the order in which documents show them."""

ROLE_FACETS = ("owns", "hiring", "pay", "metrics", "reporting", "mistakes", "rules", "general")
THEME_FACETS = ("general", "figures", "principles", "rules", "steps", "mistakes")
