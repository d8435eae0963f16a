"""Runs the checks over a tree, and decides with the settings what becomes a finding."""
