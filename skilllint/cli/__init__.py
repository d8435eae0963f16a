"""The `skilllint` command: one thin module a subcommand. Each imports what is slow only when it runs."""
