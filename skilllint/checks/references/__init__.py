"""Rules for links and paths."""
