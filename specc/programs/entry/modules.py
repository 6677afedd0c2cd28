"""The repository's own modules that the entry script imports, as far as they bear on a process's place in the job."""

import posixpath

from specc.programs.entry.library import UNDERSTOOD_PACKAGES
from specc.programs.entry.script import EntryScript, parse_script
from specc.programs.entry.state import State
from specc.source.patterns import regex
from specc.source.tree import Scalar, scalar

# Each module costs two more walks, so only a few small ones are entered.
_MOST_MODULES = 6
_MOST_CHARACTERS = 40_000
_BEARS_ON_JOB = regex(r"init_process_group|set_device\(|barrier\(|all_reduce\(|all_gather|add_argument\(|DataLoader\(")
_SETS_OWN_PLACE = regex(r"""environ(\[|\.setdefault\()["'](\w*RANK|WORLD_SIZE|MASTER_\w+)["'](\] *=[^=]|,)""")


def module_named(name: str, state: State) -> EntryScript | None:
    """None unless it is a file beside the entry script or at the top of the repository, and worth entering."""
    text = None if name in state.other_modules else _text_of(name, state)
    if text is None:
        state.other_modules.add(name)
        return None
    sets_own_place = _SETS_OWN_PLACE.search(text) is not None
    has_room = len(state.modules) < _MOST_MODULES and len(text) <= _MOST_CHARACTERS
    if has_room and (sets_own_place or _BEARS_ON_JOB.search(text)):
        return parse_script(text)
    if sets_own_place:
        state.trace.note_unseen_code()
    else:
        state.other_modules.add(name)
    return None


def _text_of(name: str, state: State) -> Scalar | None:
    entry = state.process.script_path
    if entry is None or name.startswith(".") or name.partition(".")[0] in UNDERSTOOD_PACKAGES:
        return None
    path = f"{name.replace('.', '/')}.py"
    for candidate in dict.fromkeys((posixpath.join(posixpath.dirname(entry), path), path)):
        text = state.process.find(scalar(candidate, entry.at))
        if text is not None:
            return text
    return None
