"""The only code that reads skills from the disk: sources, ignore rules and discovery."""
