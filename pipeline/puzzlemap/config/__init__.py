"""config.yaml: read as text with its line numbers, then validated."""
