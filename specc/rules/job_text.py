"""The text of a job's file, for a rule that stays silent at any sign of something that it cannot judge."""

from functools import lru_cache

from specc.source.patterns import regex

# A scheduler's directive looks like a comment, but is part of the job.
_COMMENT = regex(r"(?<!\S)#(?![A-Z$]+[ \t]+-).*")


@lru_cache(maxsize=4)
def without_comments(text: str) -> str:
    """Blanks out the comments of shell text or YAML, so that none switches a rule off. All else keeps its position."""
    return _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
