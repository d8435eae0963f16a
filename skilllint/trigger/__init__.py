"""Asks the user's model which skill it would choose. Nothing in a reply is executed."""
