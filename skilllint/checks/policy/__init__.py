"""Rules that a repository configures with [[policy]] tables."""
