"""Times skilllint on any folder of skills, on Linux: uv run --group bench python -m tools.benchmark FOLDER"""
