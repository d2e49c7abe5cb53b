"""Mega Brain: a cited registry of the roles, people, themes and concepts in an inbox of expert material."""
