"""Asks the user's own model which skill it would choose. Nothing that it answers is carried out."""
