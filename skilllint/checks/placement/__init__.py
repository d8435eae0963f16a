"""Rules that depend on where a skill is located."""
