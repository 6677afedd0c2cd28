"""Runs in JAX's environment: runs each script of a JSON list, and prints for each why JAX refuses it, or null.

JAX runs up to the point where it would start its coordinator or connect to one, and both of those are replaced.
"""

import json
import os
import sys
from unittest import mock

from jax._src import distributed, xla_bridge
from jax.extend import backend


def refusal(example):
    backend.clear_backends()
    assert not xla_bridge.backends_are_initialized()
    with (
        mock.patch.dict(os.environ, example["variables"]),
        mock.patch.object(distributed, "global_state", distributed.State()),
        mock.patch.object(distributed, "_jax"),
    ):
        try:
            exec(example["script"], {})
        except (RuntimeError, ValueError) as error:
            return str(error)
    return None


with mock.patch("socket.socket.connect", side_effect=OSError("this test opens no connection")):
    print(json.dumps([refusal(example) for example in json.load(sys.stdin)]))
