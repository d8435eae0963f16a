"""Rules for the SKILL.md file and its frontmatter."""
