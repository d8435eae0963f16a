"""Turns bytes into frontmatter, Markdown and JSON, all with spans. It knows no skill, and bad input never raises."""
