"""A training script that saves on SIGTERM and resumes, for the test cluster. It runs until `/state/finish` is there.

Its ranks reduce at each step, so they crash when one of them vanishes.
"""

import os
import signal
import socket
import sys
import time
from pathlib import Path

import torch

STATE = Path("/state")
HOST = socket.gethostname()


def note(event):
    with (STATE / "events").open("a") as events:
        events.write(f"{HOST} {event}\n")


def main():
    warnings, world = [], int(os.environ["WORLD_SIZE"])
    signal.signal(signal.SIGTERM, lambda *_: warnings.append(True))
    torch.distributed.init_process_group("gloo")
    checkpoint = STATE / f"saved-{HOST}"
    step = int(checkpoint.read_text()) if checkpoint.exists() else 0
    note(f"starts at step {step} in a world of {world}")
    while True:
        step += 1
        time.sleep(0.3)
        wishes = [bool(warnings), (STATE / "finish").exists()]
        if (STATE / f"crash-{HOST}").exists():
            print("the loss is NaN", flush=True)
            (STATE / f"crash-{HOST}").unlink()
            os._exit(3)
        votes = torch.tensor(wishes, dtype=torch.int32)
        try:
            torch.distributed.all_reduce(votes)
        except RuntimeError:
            if (STATE / "slow-to-notice").exists():
                time.sleep(5)
            raise
        wishes = votes.tolist()
        if wishes[0]:
            time.sleep(2)  # as saving does
        if wishes[0] and warnings:
            checkpoint.write_text(str(step))
            note("saved")
            sys.exit(0)
        if wishes[1]:
            note("finished")
            return


main()
