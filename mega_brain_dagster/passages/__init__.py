"""Cutting, scoring and picking quotes. Answers, briefings and documents all take theirs from here."""
