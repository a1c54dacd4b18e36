"""The worker holds rooms under leases, runs their tables, and stores before it publishes."""
