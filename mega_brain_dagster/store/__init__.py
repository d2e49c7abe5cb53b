"""What is kept on disk: evidence segments, the registry and the journal."""
