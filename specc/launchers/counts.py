"""What a launcher refuses in a flag that counts processes or nodes."""

import re
from collections.abc import Iterator

from specc.model.launch import Launch, StartFault


def count_faults(launch: Launch) -> Iterator[StartFault]:
    """For a launcher whose parser gives each of these flags to `int`."""
    for option in launch.options.typed.all("np", "nnodes", "npernode", "node-rank"):
        value = option.value
        # A value that starts with two dashes is the next flag, and one with `$` may yet be filled in.
        if not value or not option.values or not value.known or re.search(r"^--|[$<{]", value):
            continue
        if not re.fullmatch(r"\s*[-+]?[0-9]+\s*", value[:256]):
            message = f"`{launch.word}` does not take `{value}` for `{option.flag.partition('=')[0]}`"
            yield StartFault(value, message, "write a whole number")
