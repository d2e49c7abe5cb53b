"""Rules that can change a decision while the evidence stays the same."""
