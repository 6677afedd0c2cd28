"""What the real controllers made of specc's jobs, kept so that tests without them can be held to it.

`SPECC_TEST_RECORD=1 pytest tests/cluster` writes the recordings again.
"""

import functools
import os
import re

import yaml

from specc.smoke.environments import cache_folder
from specc.targets import load_target
from tests.support import needs

FOLDER = needs.REPOSITORY / "tests/recordings"
_STATE = "/mnt/state"  # in place of the temporary folder that the ranks shared
_CACHE = "/mnt/cache"  # in place of the folder with the environments
_METADATA = ("name", "generateName", "uid", "creationTimestamp", "deletionTimestamp", "labels", "ownerReferences")
_OF_EVENT = ("type", "reason", "message", "lastTimestamp", "eventTime", "involvedObject")
_OF_CONTAINER = ("name", "state", "lastState", "restartCount")


def names():
    """Each is `<target>/<situation>`."""
    return sorted(f"{path.parent.name}/{path.stem}" for path in FOLDER.glob("*/*.yaml"))


def load(name):
    return yaml.load((FOLDER / f"{name}.yaml").read_text(), yaml.CSafeLoader)


def keep(job, situation, with_setup=False):
    """`with_setup` adds the pods' host names and variables, and the hostfile."""
    if not os.environ.get("SPECC_TEST_RECORD"):
        return
    kubernetes = job.cluster.request("GET", "/version")[1]["gitVersion"]
    recording = {
        "versions": {"kubernetes": kubernetes, **job.site.controllers.versions},
        "namespace": job.namespace.name,
        "spec": job.settings,
        "objects": [*_jobs(job), *(_pod(pod, with_setup) for pod in job.pods()), *_warnings(job)],
    }
    target = job.settings["target"]
    platform = load_target(target).platform
    if with_setup and platform.transport:
        selector = load_target(target).log_selectors[0].format(name=job.name)
        head = job.cluster.kubectl("-n", job.namespace.name, "get", "pods", "-l", selector, "-o", "name").strip()
        recording["hostfile"] = job.cluster.kubectl(
            "-n", job.namespace.name, "exec", head, "--", "cat", platform.hostfile
        )
    text = yaml.safe_dump(recording, sort_keys=False, default_flow_style=None, width=120)
    path = FOLDER / target / f"{situation}.yaml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.replace(str(job.state), _STATE).replace(str(cache_folder()), _CACHE))


def _jobs(job):
    """The job, the batch Jobs that stand between it and its pods, and Kueue's Workload."""
    kinds = [(job.documents[0]["apiVersion"], job.documents[0]["kind"]), ("batch/v1", "Job")]
    if "kueue" in job.site.controllers.versions:
        kinds.append(("kueue.x-k8s.io/v1beta2", "Workload"))
    for version, kind in dict.fromkeys(kinds):
        for live in job.namespace.all_like({"apiVersion": version, "kind": kind, "metadata": {}}):
            spec = _only(live["spec"], "suspend", "runPolicy", "activeDeadlineSeconds")
            yield _head(version, kind, live) | {"spec": spec, "status": live.get("status", {})}


def _pod(pod, with_setup):
    container_fields = ("name", "env") if with_setup else ("name",)
    spec = _only(pod["spec"], "hostname", "subdomain", "dnsConfig") if with_setup else {}
    status = _only(pod["status"], "phase", "reason", "message")
    status["conditions"] = [each for each in pod["status"].get("conditions", []) if each["type"] == "PodScheduled"]
    for key, status_key in (("initContainers", "initContainerStatuses"), ("containers", "containerStatuses")):
        if key in pod["spec"]:
            spec[key] = [_only(each, *container_fields) for each in pod["spec"][key]]
        if status_key in pod["status"]:
            status[status_key] = [_only(each, *_OF_CONTAINER) for each in pod["status"][status_key]]
    return _without(_head("v1", "Pod", pod) | {"spec": spec, "status": status}, "containerID", "ownerReferences")


def _warnings(job):
    """With the events that tell whether a pod got past its warnings."""
    events = job.cluster.items(f"/api/v1/namespaces/{job.namespace.name}/events")
    warned = {event["involvedObject"]["name"] for event in events if event["type"] == "Warning"}
    for event in events:
        is_progress = event["reason"] in ("Scheduled", "Started") and event["involvedObject"]["name"] in warned
        if event["type"] == "Warning" or is_progress:
            fields = _only(event, *_OF_EVENT)
            fields["involvedObject"] = _only(event["involvedObject"], "kind", "name", "uid", "fieldPath")
            yield {
                "apiVersion": "v1",
                "kind": "Event",
                "metadata": _only(event["metadata"], "creationTimestamp"),
                **fields,
            }


def _head(version, kind, live):
    return {"apiVersion": version, "kind": kind, "metadata": _only(live["metadata"], *_METADATA)}


def _only(fields, *keys):
    return {key: fields[key] for key in keys if fields.get(key) not in (None, {})}


def _without(value, *keys):
    if isinstance(value, dict):
        return {key: _without(item, *keys) for key, item in value.items() if key not in keys}
    if isinstance(value, list):
        return [_without(item, *keys) for item in value]
    return value


class Replay:
    """Answers `status` from a recording, in place of an API server."""

    def __init__(self, recording):
        self.objects = recording["objects"]

    def group_versions(self, group):
        return ["kueue.x-k8s.io/v1beta2"]

    def get(self, kind, namespace, name):
        return next((each for each in self.items(kind, namespace) if each["metadata"]["name"] == name), None)

    def items(self, kind, namespace, **selectors):
        found = [each for each in self.objects if each["kind"] == kind.name]
        if "labelSelector" in selectors:
            label = re.split("[ =]", selectors["labelSelector"])[0]
            found = [each for each in found if label in each["metadata"]["labels"]]
        if "fieldSelector" in selectors:
            path, _, value = selectors["fieldSelector"].partition("=")
            found = [each for each in found if functools.reduce(dict.get, path.split("."), each) == value]
        return found
