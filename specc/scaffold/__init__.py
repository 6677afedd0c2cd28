"""`specc init`: the files that a new repository needs."""
