"""A Python file's syntax tree, with the way back from a node to the place where it was typed."""

import ast
import re
import warnings
from functools import cached_property, lru_cache

from specc.programs.settings_file import part_of
from specc.source import limits
from specc.source.origin import Origin
from specc.source.tree import Scalar


class EntryScript:
    def __init__(self, text: Scalar, tree: ast.Module) -> None:
        self.text = text
        self.tree = tree
        self._origins: dict[ast.AST, Origin] = {}  # a walk passes the nodes of a loop many times

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text))]

    def _offset(self, line: int, column: int) -> int:
        """Python counts a column in bytes."""
        start = self._line_starts[line - 1]
        return start + len(self.text[start : start + column].encode()[:column].decode(errors="ignore"))

    def origin(self, node: ast.expr | ast.stmt) -> Origin:
        if node not in self._origins:
            start = self._offset(node.lineno, node.col_offset)
            end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
            self._origins[node] = part_of(self.text, start, end).at
        return self._origins[node]

    @cached_property
    def packages(self) -> frozenset[str]:
        """The top-level names of all that it imports. A relative import counts as `.`."""
        return _imported_packages(self.tree)

    def mentions(self, pattern: str) -> bool:
        return re.search(pattern, self.text) is not None

    def calls_of(self, function: str) -> list[ast.Call]:
        """By the last part of the name, whether they are reached or not."""
        calls = (node for node in ast.walk(self.tree) if isinstance(node, ast.Call))
        return [call for call in calls if getattr(call.func, "attr", getattr(call.func, "id", "")) == function]

    @cached_property
    def hydra_decorator(self) -> ast.Call | None:
        """The call `hydra.main(...)` above one of its functions."""
        functions = [node for node in self.tree.body if isinstance(node, ast.FunctionDef)]
        return next(filter(None, map(hydra_decorator_of, functions)), None)


def hydra_decorator_of(function: ast.FunctionDef) -> ast.Call | None:
    for decorator in function.decorator_list:
        match decorator:
            case ast.Call(func=ast.Attribute(value=ast.Name(id="hydra"), attr="main") | ast.Name(id="hydra_runner")):
                return decorator
    return None


def parse_script(text: Scalar | None) -> EntryScript | None:
    """None for text that is not Python, is not fully known, or is too long."""
    if text is None or not text.known or len(text) > limits.PYTHON_CHARACTERS:
        return None
    return _script_of(text, text.at)


@lru_cache(maxsize=32)
def _script_of(text: Scalar, at: Origin) -> EntryScript | None:
    """Many jobs name one script, and share the places that it has worked out. `at` tells equal texts apart."""
    tree = _parse(str(text))
    return EntryScript(text, tree) if tree else None


@lru_cache(maxsize=32)
def _parse(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=32)
def _imported_packages(tree: ast.Module) -> frozenset[str]:
    found: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found.update(alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            found.add("." if node.level else (node.module or "").partition(".")[0])
    return frozenset(found)
