"""Turns bytes into frontmatter, Markdown and references, all with spans. Bad input never raises."""
