"""Methods of a `LightningModule` or a callback that only the first rank enters, and that wait for every rank.

Lightning calls these methods itself, so the walk through the script never reaches them.
"""

import ast
from collections.abc import Iterator, Sequence

from specc.findings.finding import Finding
from specc.programs.lightning_settings import device_ids, lightning_settings
from specc.rules.programs.collectives import LONE_COLLECTIVE
from specc.rules.programs.run import Run
from specc.source.patterns import regex

_ASKS_IF_FIRST = regex(r"[\w.]+\.(is_global_zero|(global|local)_rank == 0)")
_WAITS = regex(r"(self|pl_module)\.all_gather|(self\.)?trainer\.(save_checkpoint|strategy\.(barrier|broadcast|reduce))")
_LOGS = regex(r"(self|pl_module)\.log(_dict)?")


def findings(run: Run) -> Iterator[Finding]:
    script = run.line.script
    if script is None or not _has_several_ranks(run):
        return
    classes = [node for node in script.tree.body if isinstance(node, ast.ClassDef)]
    for node in (node for each in classes for node in ast.walk(each)):
        for call in filter(_waits, _calls_in(_only_for_first_rank(node))):
            message = f"`{ast.unparse(call.func)}` waits here for every rank, and only the first one calls it"
            advice = (
                "move it out of the condition on the rank; for `log`, `rank_zero_only=True` does without the others"
            )
            yield LONE_COLLECTIVE.at(script.origin(call), message, advice)
            return


def _has_several_ranks(run: Run) -> bool:
    settings = lightning_settings(run.line, run.trace)
    devices = settings.value("devices", "gpus") if settings else None
    return settings is not None and ((run.world_size or 0) > 1 or len((devices and device_ids(devices)) or ()) > 1)


def _only_for_first_rank(node: ast.AST) -> Sequence[ast.stmt]:
    if isinstance(node, ast.If) and not node.orelse:
        tests = (
            node.test.values if isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.And) else [node.test]
        )
        return node.body if any(_ASKS_IF_FIRST.fullmatch(ast.unparse(test)) for test in tests) else ()
    if isinstance(node, ast.FunctionDef):
        return node.body if any(ast.unparse(each).endswith("rank_zero_only") for each in node.decorator_list) else ()
    return ()


def _calls_in(statements: Sequence[ast.stmt]) -> list[ast.Call]:
    return [node for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Call)]


def _waits(call: ast.Call) -> bool:
    if not isinstance(call.func, ast.Attribute):
        return False
    name = ast.unparse(call.func)
    if not _LOGS.fullmatch(name):
        return _WAITS.fullmatch(name) is not None
    switches = {each.arg: each.value.value for each in call.keywords if isinstance(each.value, ast.Constant)}
    return switches.get("sync_dist") is True and all(each.arg != "rank_zero_only" for each in call.keywords)
