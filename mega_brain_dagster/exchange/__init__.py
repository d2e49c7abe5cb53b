"""Giving the registry out as files, and taking in entities from outside the inbox."""
