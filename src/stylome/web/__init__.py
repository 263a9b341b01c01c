"""The workbench, and the HTTP API under it."""
