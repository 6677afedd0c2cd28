"""Reading one word: its quotes, escapes, variables and substitutions."""

import re
from abc import ABC, abstractmethod

from specc.shell.parsing.cursor import DEEPEST, Cursor
from specc.shell.parsing.tree import (
    Backquoted,
    Block,
    Calculation,
    Literal,
    Parameter,
    Part,
    Spelt,
    Substitution,
    Word,
)
from specc.source.patterns import regex

# Runs of characters that mean nothing special: in a word, between double quotes, and so on.
_IN_WORD = regex(r"""[^ \t\n;&|()<>\\'"$`]+""")
_PLAIN_WORD = regex(rf"{_IN_WORD.pattern}+(?=[ \t\n;])")  # a whole word of them, as most words are
_IN_QUOTES = regex(r'[^\\"$`]+')
_IN_DOCUMENT = regex(r"[^\\$`]+")
_IN_BRACES = regex(r"""[^\\'"$`}]+""")
_IN_SEARCH = regex(r"""[^\\'"$`}/]+""")
_IN_OFFSET = regex(r"""[^\\'"$`}:]+""")
_IN_BRACKETS = regex(r"""[^\\'"$`\[\]]+""")
_IN_PARENTHESES = regex(r"""[^\\'"$`()]+""")
_IN_LOOP_HEAD = regex(r"""[^\\'"$`();]+""")
_IN_BACKQUOTES = regex(r"[^\\`]+")

_NAME = regex(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]")
_PLAIN_PARAMETER = regex(r"\$([A-Za-z_][A-Za-z0-9_]*)")
_BRACED_NAME = regex(r"([#!](?=[\w@*]))?([A-Za-z_][A-Za-z0-9_]*|[0-9]+|[@*#?!-]|\$(?![({]))")
_OPERATOR = regex(r":?[-=+?]|##?|%%?|/[/#%]?|\^\^?|,,?|:")
_ESCAPED_TEXT = regex(r"((?:[^\\']|\\.)*)'", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}


class WordReader(Cursor, ABC):
    def __init__(self, text: str, depth: int = 0) -> None:
        super().__init__(text, depth)
        self.mentioned: set[str] = set()  # the variables that any word refers to
        self.takes_pattern_groups = "extglob" in text  # as in `@(a|b)`
        self._not_calculations: set[int] = set()

    @abstractmethod
    def block(self) -> Block:
        """Statements, up to the first thing that cannot start one."""

    def word(self) -> Word | None:
        start = self.position
        if self.take_match(_PLAIN_WORD):
            return Word(start, self.position, (Literal(start, self.position, False),))
        parts = self._parts(_IN_WORD)
        while self.sees(("<(", ">(")) or (parts and self._sees_pattern_group()):
            if self.sees("("):
                parts += self.group()
            else:
                parts.append(self._substitution(quoted=False, is_file=True))
            parts += self._parts(_IN_WORD)
        return Word(start, self.position, tuple(parts)) if parts else None

    def required_word(self) -> Word:
        self.skip_blanks()
        word = self.word()
        if word is None:
            raise self.unexpected()
        return word

    def document_text(self) -> Word:
        """All of the text, as the body of a here-document."""
        return Word(0, len(self.text), tuple(self._quoted_parts(_IN_DOCUMENT, "$`\\")))

    def group(self) -> list[Part]:
        """A pair of parentheses in a pattern, with all that they hold."""
        start = self.position
        self.position += 1
        inside = self._balanced(_IN_PARENTHESES, "(", ")")
        if not self.take(")"):
            raise self.unclosed(start, "(", ")")
        return [Literal(start, start + 1, False), *inside.parts, Literal(self.position - 1, self.position, False)]

    def subscript(self) -> Word:
        """From just after a `[` to just after its `]`."""
        start = self.position - 1
        inside = self._balanced(_IN_BRACKETS, "[", "]")
        if not self.take("]"):
            raise self.unclosed(start, "[", "]")
        return inside

    def calculation(self, opening: str) -> Calculation | None:
        """None, with nothing consumed, if the two parentheses turn out to open a subshell."""
        start = self.position
        if start in self._not_calculations or not self.take(opening):
            return None
        expression = self._balanced(_IN_PARENTHESES, "(", ")")
        if self.take("))"):
            return Calculation(start, self.position, expression)
        if self.at_end:
            raise self.unclosed(start, opening, "))")
        self._not_calculations.add(start)
        self.position = start
        return None

    def loop_expression(self) -> Calculation:
        """One of the three in `for ((...))`."""
        expression = self._balanced(_IN_LOOP_HEAD, "(", ")")
        return Calculation(expression.start, expression.end, expression)

    def _sees_pattern_group(self) -> bool:
        return self.takes_pattern_groups and self.sees("(") and self.text[self.position - 1] in "?*+@!"

    def _balanced(self, plain: re.Pattern[str], opening: str, closing: str) -> Word:
        start, still_open = self.position, 0
        parts = self._parts(plain)
        while self.sees(opening) or (still_open and self.sees(closing)):
            still_open += 1 if self.sees(opening) else -1
            parts.append(self._literal(1, quoted=False))
            parts += self._parts(plain)
        return Word(start, self.position, tuple(parts))

    def _literal(self, length: int, quoted: bool) -> Literal:
        start = self.position
        self.position = min(start + length, len(self.text))
        return Literal(start, self.position, quoted)

    def _parts(self, plain: re.Pattern[str]) -> list[Part]:
        """Outside quotes, up to a character that is neither plain nor the start of a part."""
        parts: list[Part] = []
        while True:
            if match := self.take_match(plain):
                parts.append(Literal(*match.span(), quoted=False))
            if not self.sees(("\\", "'", '"', "$", "`")):
                return parts
            start = self.position
            parts += self._special_parts()
            if self.text[start] in "'\"":
                self.quoted_stretches.append(range(start, self.position))

    def _special_parts(self) -> list[Part]:
        start = self.position
        if self.take("\\\n"):
            return []
        if self.take("\\"):
            return [Literal(start, start + 1, quoted=True) if self.at_end else self._literal(1, quoted=True)]
        if self.take("'"):
            self.position = self.text.find("'", self.position) + 1
            if not self.position:
                self.position = len(self.text)
                raise self.unclosed(start, "'", "'")
            return [Literal(start + 1, self.position - 1, quoted=True)]
        if self.take("$'"):
            return [self._escaped(start)]
        if self.take('"') or self.take('$"'):
            start = self.position - 1
            parts = self._quoted_parts(_IN_QUOTES, '$`\\"')
            if not self.take('"'):
                raise self.unclosed(start, '"', '"')
            return parts or [Literal(start, start, quoted=True)]
        return [self._expansion(quoted=False)]

    def _escaped(self, start: int) -> Spelt:
        match = self.take_match(_ESCAPED_TEXT)
        if match is None:
            self.position = len(self.text)
            raise self.unclosed(start + 1, "'", "'")
        if not set(re.findall(r"(?s)\\(.)", match[1])) <= set(_ESCAPES):
            return Spelt(start, self.position, None)
        return Spelt(start, self.position, re.sub(r"\\(.)", lambda escape: _ESCAPES[escape[1]], match[1]))

    def _quoted_parts(self, plain: re.Pattern[str], escapable: str) -> list[Part]:
        parts: list[Part] = []
        while True:
            if match := self.take_match(plain):
                parts.append(Literal(*match.span(), quoted=True))
            elif self.sees(("$", "`")):
                parts.append(self._expansion(quoted=True))
            elif not self.sees("\\"):
                return parts
            elif not self.take("\\\n"):
                parts.append(self._after_backslash(escapable))

    def _after_backslash(self, escapable: str) -> Literal:
        """Between quotes, a backslash stays unless it escapes one of a few characters."""
        following = self.text[self.position + 1 : self.position + 2]
        if following and following in escapable:
            self.position += 1
        return self._literal(1, quoted=True)

    def _expansion(self, quoted: bool) -> Part:
        start = self.position
        if self.depth < DEEPEST and (plain := self.take_match(_PLAIN_PARAMETER)):
            self.mentioned.add(plain[1])
            return Parameter(start, self.position, quoted, plain[1])
        with self.nested():
            if self.sees("`"):
                return self._backquoted(quoted)
            if self.sees("$("):
                return self.calculation("$((") or self._substitution(quoted)
            if self.take("${"):
                return self._braced(start, quoted)
            if self.take("$["):
                expression = self.subscript()
                return Calculation(start, self.position, expression)
        self.position += 1
        if name := self.take_match(_NAME):
            self.mentioned.add(name[0])
            return Parameter(start, self.position, quoted, name[0])
        return Literal(start, self.position, quoted)

    def _backquoted(self, quoted: bool) -> Backquoted:
        start = self.position
        self.position += 1
        stretches = []
        while not self.take("`"):
            if self.at_end:
                raise self.unclosed(start, "`", "`")
            if match := self.take_match(_IN_BACKQUOTES):
                stretches.append(Literal(*match.span(), quoted=True))
            else:
                stretches.append(self._after_backslash('$`\\"' if quoted else "$`\\"))
        return Backquoted(start, self.position, quoted, tuple(stretches))

    def _substitution(self, quoted: bool, is_file: bool = False) -> Substitution:
        start, outer = self.position, (self.waiting_documents, self.in_substitution)
        self.position += 2
        self.waiting_documents, self.in_substitution = [], True
        body = self.block()
        self.waiting_documents, self.in_substitution = outer[0] + self.waiting_documents, outer[1]
        if not self.take(")"):
            raise self.unclosed(start, self.text[start : start + 2], ")")
        return Substitution(start, self.position, quoted, body, is_file)

    def _braced(self, start: int, quoted: bool) -> Parameter:
        """Bash checks only that the brace is closed. What it holds may still fail when it runs."""
        head = self.take_match(_BRACED_NAME)
        prefix, name = (head[1] or "", head[2]) if head else ("", "")
        self.mentioned.add(name)
        has_subscript = self.sees("[") and self.text.find("]", self.position, self.position + 200) > 0
        subscript = self.subscript() if has_subscript and self.take("[") else None
        operator = match[0] if (match := self.take_match(_OPERATOR)) else ""
        operands = self._operands(operator)
        if not self.take("}"):
            raise self.unclosed(start, "${", "}")
        typed = self.text[operands[0].start : operands[-1].end]
        if not _is_understood(operator, typed, quoted):
            name = ""
        return Parameter(start, self.position, quoted, name, prefix, subscript, operator, operands)

    def _operands(self, operator: str) -> tuple[Word, ...]:
        if operator != ":" and not operator.startswith("/"):
            return (self._operand(_IN_BRACES),)
        start = self.position
        # In `${path////-}`, the slash after the operator is the text to search for.
        leading = (self._literal(1, quoted=True),) if operator == "//" and self.sees("/") else ()
        first = self._operand(_IN_OFFSET if operator == ":" else _IN_SEARCH)
        first = Word(start, first.end, leading + first.parts)
        return (first, self._operand(_IN_BRACES)) if self.take(operator[0]) else (first,)

    def _operand(self, plain: re.Pattern[str]) -> Word:
        start = self.position
        parts = self._parts(plain)
        return Word(start, self.position, tuple(parts))


def _is_understood(operator: str, operands: str, quoted: bool) -> bool:
    if quoted and operator.endswith(("-", "=", "+")):
        # Between double quotes, single quotes and backslashes in a default value follow rules of their own.
        return "'" not in operands and "\\" not in operands
    return bool(operator) or not operands
