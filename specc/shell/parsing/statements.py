"""Reading lists, pipelines and compound commands."""

from specc.shell.parsing.conditions import read_test
from specc.shell.parsing.simple import SimpleReader
from specc.shell.parsing.tree import (
    Block,
    Case,
    CaseArm,
    Chain,
    For,
    Function,
    If,
    Pipeline,
    Redirected,
    Statement,
    Subshell,
    While,
    Word,
)
from specc.source.patterns import regex

_KEYWORD = regex(
    r"(?:if|then|elif|else|fi|for|select|while|until|do|done|case|esac|in|function|time|coproc|\[\[|\]\]|[{}!])"
    r"(?=(?:\\\n)*(?:[ \t\n;&|()<>]|\Z))"
)
_CLOSING_KEYWORDS = frozenset({"then", "elif", "else", "fi", "do", "done", "esac", "}", "in", "]]"})
_FUNCTION_HEAD = regex(r"""([^ \t\n;&|()<>\\'"$`=]+)[ \t]*\([ \t]*\)""")
_PARENTHESES = regex(r"[ \t]*\([ \t]*\)")
_COPROCESS_NAME = regex(r"\w+[ \t]+(?=[{(])")
_TIME_FLAG = regex(r"-p[ \t]")
_CHAINING = regex(r"&&|\|\|")
_PIPE = regex(r"\|&|\|(?!\|)")
_SEMICOLON = regex(r";(?![;&])")
_ARM_ENDING = regex(r";;&|;;|;&")


class Parser(SimpleReader):
    statement_end = 0  # of the latest one, with its `&` and without its `;`

    def next_line(self) -> list[Statement]:
        """What Bash reads before it runs any of it. The list is empty at the end of the text."""
        self.skip_lines()
        statements = []
        while not self.at_end and not self.sees("\n"):
            statements.append(self.terminated())
        self.skip_lines()
        return statements

    def block(self) -> Block:
        statements = []
        with self.nested():
            self.skip_lines()
            while not self._sees_end_of_block():
                statements.append(self.terminated())
                self.skip_lines()
        return Block(tuple(statements))

    def _keyword(self) -> str:
        match = _KEYWORD.match(self.text, self.position)
        return match[0] if match else ""

    def _take_keyword(self, keyword: str) -> bool:
        found = self._keyword() == keyword
        if found:
            self.position += len(keyword)
            self.skip_blanks()
        return found

    def _sees_end_of_block(self) -> bool:
        return self.at_end or self.sees((")", ";;", ";&")) or self._keyword() in _CLOSING_KEYWORDS

    def terminated(self) -> Statement:
        """A statement with the `;` or `&` after it."""
        statement = self._chain()
        self.statement_end = self.token_end
        if self.take("&"):
            self.statement_end = self.position
            statement = Subshell(statement, background=True)
        elif not (self.take_match(_SEMICOLON) or self.sees("\n") or self._sees_end_of_block()):
            raise self.unexpected()
        self.skip_blanks()
        return statement

    def _chain(self) -> Statement:
        start, first, rest = self.position, self._pipeline(), []
        while operator := self.take_match(_CHAINING):
            self.skip_lines()
            rest.append((operator[0], self._pipeline()))
        return Chain(start, self.position, first, tuple(rest)) if rest else first

    def _pipeline(self) -> Statement:
        start, negated = self.position, False
        while (keyword := self._keyword()) in ("!", "time"):
            self._take_keyword(keyword)
            self.take_match(_TIME_FLAG)
            self.skip_blanks()
            negated ^= keyword == "!"
        if self.position > start and (self.at_end or self.sees(("\n", ";", ")"))):
            return Block(())
        stages = [self._command()]
        while self.take_match(_PIPE):
            self.skip_lines()
            stages.append(self._command())
        return Pipeline(tuple(stages), negated) if negated or len(stages) > 1 else stages[0]

    def _command(self) -> Statement:
        if self._keyword() or self.sees("("):
            return self._command_with_keyword()
        return self._function_or_simple()

    def _command_with_keyword(self) -> Statement:
        if self._take_keyword("function"):
            name = self.required_word()
            self.take_match(_PARENTHESES)
            return self._function(self.text[name.start : name.end])
        if self._take_keyword("coproc"):
            self.take_match(_COPROCESS_NAME)
            return Subshell(self._compound_with_redirects() or self.simple(), background=True)
        if compound := self._compound_with_redirects():
            return compound
        if self._keyword() not in ("", "time"):
            raise self.unexpected()
        return self._function_or_simple()

    def _function_or_simple(self) -> Statement:
        if head := self.take_match(_FUNCTION_HEAD):
            return self._function(head[1])
        return self.simple()

    def _function(self, name: str) -> Function:
        self.skip_lines()
        body = self._compound_with_redirects()
        if body is None:
            raise self.unexpected()
        return Function(name, body)

    def _compound_with_redirects(self) -> Statement | None:
        body = self._compound()
        if body is None:
            return None
        redirects = []
        self.skip_blanks()
        while redirect := self.redirect():
            redirects.append(redirect)
            self.skip_blanks()
        return Redirected(body, tuple(redirects)) if redirects else body

    def _compound(self) -> Statement | None:
        start, keyword = self.position, self._keyword()
        if self.sees("("):
            return self.calculation("((") or self._subshell()
        if keyword not in ("{", "[[", "if", "case", "for", "select", "while", "until"):
            return None
        self._take_keyword(keyword)
        if keyword == "{":
            return self._body(start, "{", "}")
        if keyword == "[[":
            return read_test(self, start)
        if keyword == "if":
            return self._if(start)
        if keyword == "case":
            return self._case(start)
        if keyword in ("for", "select"):
            return self._for(start, keyword)
        condition = Pipeline((self._body(start, keyword, "do"),), negated=keyword == "until")
        return While(start, start + len(keyword), condition, self._body(start, keyword, "done"))

    def _filled_block(self, start: int, opening: str, closing: str) -> Block:
        block = self.block()
        if not block.statements:
            raise self.unclosed(start, opening, closing)
        return block

    def _body(self, start: int, opening: str, closing: str) -> Block:
        block = self._filled_block(start, opening, closing)
        if not self._take_keyword(closing):
            raise self.unclosed(start, opening, closing)
        return block

    def _subshell(self) -> Subshell:
        start = self.position
        self.position += 1
        body = self._filled_block(start, "(", ")")
        if not self.take(")"):
            raise self.unclosed(start, "(", ")")
        return Subshell(body)

    def _if(self, start: int) -> If:
        branches: list[tuple[Block, Block]] = []
        while not branches or self._take_keyword("elif"):
            branches.append((self._body(start, "if", "then"), self._filled_block(start, "if", "fi")))
        otherwise = self._filled_block(start, "if", "fi") if self._take_keyword("else") else Block(())
        if not self._take_keyword("fi"):
            raise self.unclosed(start, "if", "fi")
        return If(start, start + len("if"), tuple(branches), otherwise)

    def _case(self, start: int) -> Case:
        subject = self.required_word()
        self.skip_lines()
        if not self._take_keyword("in"):
            raise self.unclosed(start, "case", "in")
        arms: list[CaseArm] = []
        self.skip_lines()
        while not self._take_keyword("esac"):
            if self.at_end or (arms and not arms[-1].ending):
                raise self.unclosed(start, "case", "esac")
            arms.append(self._arm())
            self.skip_lines()
        return Case(start, start + len("case"), subject, tuple(arms))

    def _arm(self) -> CaseArm:
        self.take("(")
        patterns: list[Word] = []
        while not patterns or self.take("|"):
            patterns.append(self.required_word())
            self.skip_blanks()
        if not self.take(")"):
            raise self.unexpected()
        body = self.block()
        ending = self.take_match(_ARM_ENDING)
        return CaseArm(tuple(patterns), body, ending[0] if ending else "")

    def _for(self, start: int, keyword: str) -> Statement:
        if self.take("(("):
            return self._counting_for(start)
        name = self.required_word()
        self.skip_lines()
        words = None
        if self._take_keyword("in"):
            words = []
            while word := self.word():
                words.append(word)
                self.skip_blanks()
        body = self._loop_body(start, keyword)
        listed = None if words is None else tuple(words)
        return For(start, start + len(keyword), self.text[name.start : name.end], listed, body, keyword == "select")

    def _counting_for(self, start: int) -> Block:
        expressions = []
        for closing in (";", ";", "))"):
            expressions.append(self.loop_expression())
            if not self.take(closing):
                raise self.unclosed(start, "for", "))")
        first, condition, step = expressions
        is_endless = not self.text[condition.start : condition.end].strip()
        body = self._loop_body(start, "for")
        return Block((first, While(start, start + len("for"), Block(()) if is_endless else condition, body, step)))

    def _loop_body(self, start: int, keyword: str) -> Block:
        self.skip_blanks()
        self.take_match(_SEMICOLON)
        self.skip_lines()
        if self._take_keyword("{"):
            return self._body(start, keyword, "}")
        if not self._take_keyword("do"):
            raise self.unclosed(start, keyword, "do")
        return self._body(start, keyword, "done")
