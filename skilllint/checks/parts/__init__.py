"""Rules for the rest of a plugin: hooks, servers, commands and agents, and what skills say about them."""
