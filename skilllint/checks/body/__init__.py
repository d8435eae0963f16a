"""Rules for the Markdown instructions."""
