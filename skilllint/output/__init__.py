"""One module an output format. Each returns text in which nothing from a skill can act."""
