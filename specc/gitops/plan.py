"""A plan: the jobs that a merge would start and stop. `planner.py` makes one, and `plan_formats.py` prints it."""

from enum import StrEnum
from typing import NamedTuple

from specc.gitops.differences import Difference
from specc.gitops.size import Size


class Action(StrEnum):
    START = "start"
    STOP = "stop"
    WRITE = "write"  # the file changes, and neither Argo CD nor Flux applies it
    LEAVE = "leave"  # the file goes, and nothing stops its job


class Step(NamedTuple):
    """What a merge does to one job."""

    action: Action
    cluster: str
    job: str
    spec: str | None  # None for a hand-written job
    size: Size
    reason: str
    changes: tuple[Difference, ...] = ()


class Plan(NamedTuple):
    bases: list[str]  # the refs that it compares with
    steps: list[Step]
    kept: int  # how many jobs stay as they are
    remarks: list[str]

    def steps_that(self, action: Action) -> list[Step]:
        return [step for step in self.steps if step.action is action]
