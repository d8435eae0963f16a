"""Times skilllint on any folder of skills, on Linux: uv run --group dev --group bench python -m tools.benchmark FOLDER"""
