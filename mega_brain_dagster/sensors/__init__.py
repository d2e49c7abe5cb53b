"""What starts a job with no click: the inbox sensor and the daily schedules."""
