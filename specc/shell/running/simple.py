"""Running one simple command: a function, one of the shell's own, or a program, which is only recorded."""

from collections.abc import Sequence

from specc.shell.commands import LOOK_ALIKE
from specc.shell.expansion.words import expand_words
from specc.shell.parsing.simple import DECLARING
from specc.shell.parsing.tree import Assignment, Literal, Simple, Word
from specc.shell.running.assignments import assign_for_command, declare, run_assignment
from specc.shell.running.branches import branch, jump, land, landing_place
from specc.shell.running.builtins import BUILTINS, set_arguments
from specc.shell.running.streams import content_of, emit, is_capturing, note_edits
from specc.shell.running.tests import run_bracket
from specc.shell.running.tools import TOOLS, Call
from specc.shell.state import LIKELY_SUCCESS, SUCCESS, UNDECIDED, Definition, Shell, Status
from specc.shell.values import (
    Cause,
    Piece,
    Reason,
    Value,
    depending_on,
    derived,
    inputs_of,
    known,
    unknown,
    value_of,
)
from specc.shell.variables import ARGUMENTS

# These are run for their status, so neither outcome is the usual one.
_QUESTIONS = frozenset(
    {"grep", "egrep", "command", "type", "which", "hash", "cmp", "diff", "ping", "pgrep", "nc", "ls"}
)
_UNRECORDED = frozenset({"break", "continue", "return", "eval", "let", "shift", "unset", "getopts", "shopt"})
_PRINTING = frozenset({"echo", "printf", "pushd", "popd"})
_READING_FILES = frozenset({"cat", "head", "tail", "sort", "uniq"})
_DEEPEST_CALL = 12
_DEEPEST_RECURSION = 2


def run_simple(shell: Shell, simple: Simple) -> Status:
    stdin, shell.stdin = shell.stdin, None
    if not shell.text.masked[simple.start : simple.end].isascii():
        _note_look_alikes(shell, simple)
    if _typed_program(shell, simple) in DECLARING:
        return _run_declaration(shell, simple)
    words: list[Value] = []
    defaults: list[Piece] = []
    # No file has a name such as `n=2*4`, so in `let` the star multiplies.
    has_patterns = _typed_program(shell, simple) != "let"
    for word in simple.words:
        words += (
            expand_words(shell, word, defaults, has_patterns)
            if isinstance(word, Word)
            else [derived(None, shell.text.typed(word), ())]
        )
    if not words:
        return _run_assignments(shell, simple)
    hidden = assign_for_command(shell, simple.assignments)
    status = _run_words(shell, words, Call(shell.text.typed(simple), words[1:], stdin, defaults))
    for name, variable in hidden.items():
        shell.variables.set(name, variable)
    return status


def _typed_program(shell: Shell, simple: Simple) -> str:
    return shell.text.masked[simple.words[0].start : simple.words[0].end] if simple.words else ""


def _run_declaration(shell: Shell, simple: Simple) -> Status:
    typed = tuple(shell.text.typed(word) for word in simple.words)
    shell.declarations.append(typed)
    if any(word in ("-f", "-F", "-p") for word in typed):
        emit(shell, unknown(shell.text.typed(simple), Cause(Reason.OUTPUT, typed[0].at, commands=(typed,))))
    return declare(shell, typed[0], simple.words[1:])


def _note_look_alikes(shell: Shell, simple: Simple) -> None:
    if _typed_program(shell, simple) in ("echo", "printf", ":"):
        return
    for each in (*simple.assignments, *simple.words):
        word = each.value if isinstance(each, Assignment) else each
        for part in word.parts if word else ():
            if isinstance(part, Literal) and not part.quoted and LOOK_ALIKE.search(shell.text.masked, *part[:2]):
                shell.look_alikes.append(shell.text.typed(each))
                break


def _run_assignments(shell: Shell, simple: Simple) -> Status:
    commands = len(shell.commands)
    for assignment in simple.assignments:
        run_assignment(shell, assignment)
    if len(shell.commands) == commands and simple.assignments:
        return SUCCESS
    return UNDECIDED if shell.is_asking else LIKELY_SUCCESS


def _run_words(shell: Shell, words: list[Value], call: Call) -> Status:
    name = words[0].masked
    if name in shell.functions:
        return _call_any(shell, shell.functions[name], call)
    if name in ("command", "builtin") and len(words) > 1 and not words[1].startswith("-"):
        words, call = words[1:], call._replace(arguments=words[2:])
        name = words[0].masked
    if name in ("[", "test"):
        return _run_test(shell, words, call)
    if name in DECLARING:
        return declare(shell, name, call.arguments)
    if name not in _UNRECORDED:
        _record(shell, words, call.stdin)
    if is_capturing(shell) and (name not in BUILTINS or name in _PRINTING):
        emit(shell, _output(shell, words, call))
    if name in BUILTINS:
        return BUILTINS[name](shell, call)
    return _run_program(shell, words)


def _run_test(shell: Shell, words: list[Value], call: Call) -> Status:
    if words[0] == "[" and words[-1] != "]":
        return UNDECIDED
    status = run_bracket(shell, words[1:-1] if words[0] == "[" else words[1:])
    if status.succeeds is None or not call.defaults:
        return status
    # An unquoted variable may have vanished or fallen apart, and only by default.
    return Status(status.succeeds, (*(status.default_of or ()), *inputs_of(*call.defaults)))


def _run_program(shell: Shell, words: list[Value]) -> Status:
    note_edits(shell, words)
    if words[0] == "exec" and len(words) > 1:
        return jump(shell, "exit", UNDECIDED)
    return UNDECIDED if shell.is_asking or words[0] in _QUESTIONS else LIKELY_SUCCESS


def _record(shell: Shell, words: list[Value], stdin: Value | None) -> None:
    place = shell.place
    if shell.has_alternative:
        place = place._replace(conditional=True)
    if words[0] == "exec":
        place = place._replace(followed=shell.surroundings.started_by.place.followed)
    if place.followed and shell.has_option("errexit"):
        place = place._replace(followed=False)
    shell.commands.append(shell.command(words)._replace(place=place, stdin=stdin))


def _output(shell: Shell, words: list[Value], call: Call) -> Value:
    name = words[0].masked.rpartition("/")[2]
    shell.spend(len(call.stdin.pieces) // 8 if call.stdin else 0)
    if name == "printf" and call.arguments[:1] == ["-v"]:
        return known("", call.typed.at)
    if name in _READING_FILES and len(words) > 1 and (content := content_of(shell, words[-1])) is not None:
        call = call._replace(arguments=words[1:-1], stdin=content)
    if name in TOOLS and (output := TOOLS[name](call)) is not None:
        return depending_on(output, inputs_of(*call.defaults), is_default=True) if call.defaults else output
    if (given := shell.surroundings.output_of(shell.command(words))) is not None:
        return value_of(given)
    return _unknown_output(words, call)


def _unknown_output(words: list[Value], call: Call) -> Value:
    operands = words if call.stdin is None else [*words, call.stdin]
    if words[0] in ("expr", "bc", "seq") and not all(each.known for each in operands):
        return derived(None, call.typed, operands)
    earlier = [each.cause.commands for each in call.stdin.pieces if each.cause] if call.stdin else []
    commands = (*(earlier[0] if earlier else ()), tuple(words))
    return unknown(call.typed, Cause(Reason.OUTPUT, call.typed.at, commands=commands), inputs_of(*operands))


def _call_any(shell: Shell, definitions: Sequence[Definition], call: Call) -> Status:
    """Branches may have defined the function in several ways."""
    if len(definitions) == 1:
        return _call(shell, definitions[0], call)
    return branch(
        shell,
        UNDECIDED,
        lambda: _call(shell, definitions[0], call),
        lambda: _call_any(shell, definitions[1:], call),
        call.typed.at,
    )


def _call(shell: Shell, definition: Definition, call: Call) -> Status:
    if len(shell.calling) >= _DEEPEST_CALL or sum(each is definition for each in shell.calling) >= _DEEPEST_RECURSION:
        shell.forget_everything(call.typed.at)
        emit(shell, derived(None, call.typed, ()))
        return UNDECIDED
    outer_text, had_alternative = shell.text, shell.has_alternative
    shell.locals.append({ARGUMENTS: shell.variables.get(ARGUMENTS)})
    set_arguments(shell, call.arguments, call.defaults)
    shell.text = definition.text
    shell.calling.append(definition)
    with landing_place(shell, "return") as end:
        status = shell.run(definition.body)
    shell.calling.pop()
    shell.text, shell.has_alternative = outer_text, had_alternative
    status = land(shell, end, status, call.typed.at)
    for name, variable in shell.locals.pop().items():
        shell.variables.set(name, variable)
    return status
