"""Parsers for frontmatter, Markdown and JSON. Results have source spans, and invalid input never raises."""
