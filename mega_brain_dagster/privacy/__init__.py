"""The audits that look for anything private where others can see it, and the screen for text that leaves the home."""
