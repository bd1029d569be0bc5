"""The statistics of noisy searches. They take indexes and numbers, and know nothing of probes."""
