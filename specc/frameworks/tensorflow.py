"""TensorFlow: one process a node, told its part by `TF_CONFIG`."""

import json
from collections.abc import Mapping, Sequence

from specc.frameworks.base import Framework
from specc.spec.model import RoleSpec, Spec
from specc.spec.roles import helper_role

PORT = 2222


def _helpers(spec: Spec) -> tuple[RoleSpec, ...]:
    given = spec.settings.map("roles")
    names = [name for name in ("ps", "evaluator") if name in given]
    return tuple(helper_role(spec, name, single=name == "evaluator", light=False) for name in names)


def tf_config(cluster: Mapping[str, Sequence[str]], task: str, index: int | str) -> str:
    """`index` may be text that a shell or the kubelet replaces by a number."""
    return f'{{"cluster": {json.dumps(cluster)}, "task": {{"type": "{task}", "index": {index}}}}}'


TENSORFLOW = Framework("tensorflow", kind="tfjob", launcher=None, helpers=_helpers)
