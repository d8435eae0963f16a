"""Looks at a user's machine as each agent would."""
