"""What starts a job with no click: the sensors and the daily schedules."""
