"""YAML and shell text, with the position of every value."""
