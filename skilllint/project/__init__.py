"""Finds skills, plugins and deliveries, and resolves the references between their files."""
