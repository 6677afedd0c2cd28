"""Edits in place: the text at fault changes, and every other byte stays."""
