"""Everything that talks to an API server. None of it changes anything there."""
