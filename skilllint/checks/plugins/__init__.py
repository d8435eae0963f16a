"""Rules for plugins and marketplaces."""
