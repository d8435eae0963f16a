"""Rules for the files in a skill's directory."""
