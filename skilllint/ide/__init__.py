"""Editor features, in terms of paths and offsets. Nothing here depends on the Language Server Protocol."""
