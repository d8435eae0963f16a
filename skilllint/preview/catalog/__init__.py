"""Skills as MCP serves them: URIs, digests, entries, and the archive that stores them."""
