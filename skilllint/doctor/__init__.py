"""Finds out which skills each host sees on a user's machine."""
