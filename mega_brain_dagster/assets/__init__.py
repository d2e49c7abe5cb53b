"""The assets, in a module for each subject. Each calls one function of `steps`, and reports what it made."""
