"""What people decide: review, approval and undo, and why things stand as they do."""
