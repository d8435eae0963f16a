"""The `inspect` command: what a skill or plugin can do on the machine that installs it."""
