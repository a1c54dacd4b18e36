"""Holds rooms under leases, drives their tables, and stores before it publishes."""
