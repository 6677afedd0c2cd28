"""The log that tells most about a job: that of the container that failed first, or else of the pod that trains."""

import codecs
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from specc.findings.errors import Unusable
from specc.findings.wording import printable, suggestion
from specc.live.api import POD, Api, Object
from specc.live.contexts import Contexts, namespace_for
from specc.live.jobs import GeneratedJob, pauses, reports
from specc.live.pods import Failure, failures_in, name_of
from specc.live.progress import Progress, State, job_label, manifest_target

_INDEX_KEYS = ("training.kubeflow.org/replica-index", "batch.kubernetes.io/job-completion-index")
# What Gloo, NCCL and PyTorch's store say in a rank whose peer has gone.
_LOST_PEER = (b"Connection closed by peer", b"gloo/transport/tcp/pair.cc", b"ncclRemoteError", b"DistNetworkError")
_SECONDS_TO_END = 30  # which torchrun leaves a pod's other ranks when one has crashed
_MOST_SUSPECTS = 16
_LINES_OF_THE_END = 200


class Choice(NamedTuple):
    pod: str | None = None  # another of the job's pods
    follow: bool = False
    tail: int | None = None


class _Log(NamedTuple):
    pod: str
    container: str
    is_init: bool = False
    is_previous: bool = False  # the container waits to be started again

    def __str__(self) -> str:
        text = f"pod {self.pod}, {'init container' if self.is_init else 'container'} {self.container}"
        return f"{text}, before its restart" if self.is_previous else text


def log_of(job: GeneratedJob, contexts: Contexts, choice: Choice, tell: Callable[[str], None]) -> Iterator[str]:
    """With `follow`, waits for the pod to start. `tell` gets what is not part of the log."""
    api = contexts.api_for(job.cluster.name)
    namespace = namespace_for(job.namespace, job.cluster, api)
    mains = {role.pod.main.name for role in job.workload().roles}
    told = None
    for _ in pauses():
        if log := _find_log(job, api, namespace, mains, choice):
            break
        (report,) = reports([job], contexts)
        why = printable(_no_log(job, report.progress))
        if not choice.follow or report.progress.state.is_final:
            raise Unusable(why)
        if why != told:
            tell(f"waiting: {why}")
            told = why
    assert log
    tell(str(log))
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    yield from map(decoder.decode, api.log(namespace, log.pod, _query(log, choice)))
    yield decoder.decode(b"", final=True)


def _find_log(
    job: GeneratedJob, api: Api, namespace: str, mains: Collection[str | None], choice: Choice
) -> _Log | None:
    target = manifest_target(job.target)
    pods = api.items(POD, namespace, labelSelector=f"{job_label(target)}={job.name}")
    if choice.pod:
        pods = _named(choice.pod, pods, job, may_appear=choice.follow)
        trainer = next(iter(pods), None)
    else:
        trainer = _first_rank(pods, [selector.format(name=job.name) for selector in target.log_selectors])
    if trainer is None or trainer["status"].get("phase") != "Succeeded":
        lasting = [each for each in failures_in(pods) if not each.is_overcome]
        if failures := [each for each in lasting if each.is_init or each.container["name"] in mains]:
            return _log_of_cause(failures, api, namespace)
    return _main_log(trainer, mains) if trainer else None


def _log_of_cause(failures: Sequence[Failure], api: Api, namespace: str) -> _Log:
    """A pod that only lost its peer can end before the one that crashed, so its own words have to tell."""
    suspects = [
        _Log(name_of(each.pod), each.container["name"], each.is_init, "waiting" in each.container["state"])
        for each in failures[:_MOST_SUSPECTS]
        if each.seconds_after(failures[0]) <= _SECONDS_TO_END
    ]
    if len(suspects) > 1:
        for log in suspects:
            # The operator may be deleting the pod.
            with suppress(Unusable):
                end = b"".join(api.log(namespace, log.pod, _query(log, Choice(tail=_LINES_OF_THE_END))))
                if not any(words in end for words in _LOST_PEER):
                    return log
    return suspects[0]


def _named(name: str, pods: Sequence[Object], job: GeneratedJob, may_appear: bool) -> list[Object]:
    by_name = {name_of(pod): pod for pod in pods}
    if name in by_name:
        return [by_name[name]]
    if by_name and not (may_appear and name.startswith(job.name)):
        raise Unusable(f"`{job.name}` has no pod `{name}`: {suggestion(name, list(by_name)[:20])}")
    return []


def _first_rank(pods: Sequence[Object], selectors: Sequence[str]) -> Object | None:
    """Of the pods of the first selector that has any: the lowest index, and of its attempts the latest."""
    for selector in selectors:
        wanted = dict(term.split("=") for term in selector.split(","))
        matching = [pod for pod in pods if wanted.items() <= pod["metadata"]["labels"].items()]
        if matching:
            return max(matching, key=lambda pod: (-_index_of(pod), pod["metadata"]["creationTimestamp"]))
    return None


def _index_of(pod: Object) -> int:
    marks = pod["metadata"].get("annotations", {}) | pod["metadata"]["labels"]
    return next((int(marks[key]) for key in _INDEX_KEYS if marks.get(key, "").isdecimal()), 0)


def _main_log(pod: Object, mains: Collection[str | None]) -> _Log | None:
    """None while the main container has never run. An injected sidecar may come before it."""
    names = [container["name"] for container in pod["spec"]["containers"]]
    name = next((each for each in names if each in mains), names[0])
    status = next((each for each in pod["status"].get("containerStatuses", []) if each["name"] == name), None)
    if status and "waiting" in status.get("state", {}):
        return _Log(name_of(pod), name, is_previous=True) if status.get("lastState") else None
    if not status and pod["status"].get("phase", "Pending") == "Pending":
        return None
    return _Log(name_of(pod), name)


def _query(log: _Log, choice: Choice) -> dict[str, str]:
    query = {"container": log.container}
    if choice.tail is not None:
        query["tailLines"] = str(choice.tail)
    if log.is_previous:
        query["previous"] = "true"
    elif choice.follow:
        query["follow"] = "true"
    return query


def _no_log(job: GeneratedJob, progress: Progress) -> str:
    reason = f" ({progress.reason})" if progress.reason else ""
    if progress.state in (State.SUCCEEDED, State.FAILED):
        return f"`{job.name}` has {progress.state}{reason}, and no pod is left that holds its log"
    return f"`{job.name}` has no log yet: it is {progress.state}{reason}"
