"""Times skilllint on any folder of skills, on Linux. docs/benchmarks.md has the command."""
