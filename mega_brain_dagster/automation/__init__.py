"""What works beside the pipeline: task runs, repairs, gaps, autonomous processing, and the readiness of cells."""
