"""Data only: host profiles and JSON Schemas."""
