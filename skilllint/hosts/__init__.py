"""Host profiles, and each host's verdict on a violation."""
