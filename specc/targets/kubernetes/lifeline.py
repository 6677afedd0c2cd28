"""With no operator to end them, helper pods end when the last worker lets go of its connection to them.

Each worker connects to every helper before it starts and keeps the socket for life, so the
helpers also hear of a worker that crashes or is killed.
"""

from collections.abc import Sequence

from specc.frameworks.process import SHELL

PORT = 29399
ADDRESSES = "SPECC_LIFELINE"  # a helper's own address; on a worker, those of all helpers

_HOLD = f"""\
for helper in ${ADDRESSES}; do
  until exec {{line}}<>"/dev/tcp/${{helper/://}}"; do sleep 1; done 2>/dev/null
done
exec "$@"
"""

_WATCH = f"""\
# Runs the command, and ends it once every worker has gone.
import os, select, socket, subprocess, sys
door = socket.socket()
door.bind((os.environ.get("POD_IP", ""), int(os.environ["{ADDRESSES}"].rpartition(":")[2])))
door.listen(4096)
child, workers, met = subprocess.Popen(sys.argv[1:]), set(), False
while child.poll() is None and (workers or not met):
    for ready in select.select([door, *workers], [], [], 1)[0]:
        workers ^= {{door.accept()[0] if ready is door else ready}}
        met = True
try:
    sys.exit(child.wait(10))
except subprocess.TimeoutExpired:
    child.kill()
"""


def held(command: Sequence[str]) -> list[str]:
    return [*SHELL, _HOLD, "worker", *command]


def watched(command: Sequence[str]) -> list[str]:
    return ["python3", "-c", _WATCH, *command]


def without_lifeline(words: Sequence[str]) -> int:
    """How many words come before the command itself."""
    return 4 if words[2:3] == (_HOLD,) else 3 if words[2:3] == (_WATCH,) else 0
