"""What starts the main job with no click: the inbox sensor and the daily schedule."""
