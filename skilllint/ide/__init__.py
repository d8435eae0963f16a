"""What an editor offers, in paths and offsets. Nothing here knows the Language Server Protocol."""
