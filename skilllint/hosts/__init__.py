"""Host profiles, and what they make of facts."""
