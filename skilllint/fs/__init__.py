"""File systems (disk, git, zip, memory, overlay) and ignore files."""
