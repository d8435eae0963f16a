"""The last stage: picks each host's best delivery, merges duplicates, applies suppressions and sets severities."""
