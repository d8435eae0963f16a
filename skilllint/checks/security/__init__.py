"""Rules for secrets and hidden text."""
