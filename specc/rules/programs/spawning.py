"""Entry scripts that start their own processes, with `torch.multiprocessing.spawn`."""

import ast
from collections.abc import Iterator

from specc.findings.finding import ERROR, Finding, Rule
from specc.findings.wording import counted
from specc.programs.entry.trace import Call
from specc.programs.entry.values import Function, Items
from specc.rules.programs.run import Run

BROKEN_SPAWN = Rule("broken-spawn", ERROR, "The processes that the entry script starts cannot run its function")


def findings(run: Run) -> Iterator[Finding]:
    script, trace = run.line.script, run.trace
    call = trace.first_certain(("torch",), "spawn") if trace else None
    if script is None or call is None or call.name != "torch.multiprocessing.spawn":
        return
    if not script.mentions("__name__|current_process|parent_process") and not script.mentions(r"""["']fork["']"""):
        message = "each new process imports the script again, and so reaches this call too"
        yield BROKEN_SPAWN.at(call.at, message, 'put it under `if __name__ == "__main__":`')
    else:
        yield from _arguments(call)


def _arguments(call: Call) -> Iterator[Finding]:
    function, given = call.argument("fn", 0), call.argument("args", 1)
    if not isinstance(function, Function) or function.receiver or function.node.decorator_list:
        return
    if not isinstance(given, Items) and not call.omits("args", 1):
        return
    passed = 1 + (len(given.values) if isinstance(given, Items) else 0)
    if not _takes(function.node.args, passed):
        name = function.node.name
        message = f"`{name}` does not take {counted(passed, 'argument')}: the process's number, and then `args`"
        yield BROKEN_SPAWN.at(call.at, message, f"give `{name}` the number as its first parameter, and only once")


def _takes(parameters: ast.arguments, passed: int) -> bool:
    most = len(parameters.posonlyargs) + len(parameters.args)
    return most - len(parameters.defaults) <= passed and (passed <= most or parameters.vararg is not None)
