"""Finds every rule, so that none needs registering."""

from functools import cache
from importlib import import_module

from specc.findings.finding import DECLARED, Rule


@cache
def all_rules() -> dict[str, Rule]:
    """Loads each module that has a page of rules beside it."""
    from specc.findings.manual import module_of, page_files  # most runs never come here

    for path in page_files():
        import_module(module_of(path))
    return dict(sorted(DECLARED.items()))
