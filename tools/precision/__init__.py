"""Measures how many default findings on public repositories are worth fixing. See docs/benchmarks.md."""
