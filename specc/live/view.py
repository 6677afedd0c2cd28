"""The objects of one namespace that tell how its jobs are doing. Each list is fetched once, and only if needed."""

from collections.abc import Sequence
from functools import cache, cached_property

from specc.live.api import EVENT, KUEUE_GROUP, POD, Api, Forbidden, Kind, Object

_FEW = 3  # jobs that are cheaper to ask for by name than to find in a list


class View:
    def __init__(self, api: Api, namespace: str, jobs: Sequence[str], explained: bool) -> None:
        """Unless `explained`, only the jobs themselves are read."""
        self.api, self.namespace, self.explained = api, namespace, explained
        self.missing_right = ""  # why pods or events could not be read
        self._few = jobs if len(jobs) <= _FEW else None
        self._jobs, self._pods = cache(self._list_jobs), cache(self._list_pods)

    def job(self, kind: Kind, name: str) -> Object | None:
        if self._few:
            return self.api.get(kind, self.namespace, name)
        return self._jobs(kind).get(name)

    def pods(self, label: str, job: str) -> list[Object]:
        """Those whose `label` holds the job's name."""
        return self._pods(label).get(job, [])

    def batch_jobs(self, label: str, job: str) -> list[Object]:
        """Those whose `label` holds the job's name. Only a failed job needs them, so each asks for its own."""
        return self._if_allowed(Kind("batch/v1", "Job"), labelSelector=f"{label}={job}")

    def events_about_pod(self, name: str) -> list[Object]:
        return self._if_allowed(EVENT, fieldSelector=f"involvedObject.name={name}")

    @cached_property
    def warnings(self) -> dict[tuple[str, str], list[Object]]:
        """By the kind and name of the object that they are about."""
        found: dict[tuple[str, str], list[Object]] = {}
        for event in self._if_allowed(EVENT, fieldSelector="type=Warning"):
            about = event["involvedObject"]
            found.setdefault((about.get("kind"), about.get("name")), []).append(event)
        return found

    @cached_property
    def workloads(self) -> dict[str, Object] | None:
        """Kueue's Workloads, by the UID of their job. None if they cannot be seen."""
        if not self.explained:
            return None
        try:
            versions = self.api.group_versions(KUEUE_GROUP)
            workloads = self.api.items(Kind(versions[0], "Workload"), self.namespace) if versions else []
        except Forbidden:
            return None
        return {owner["uid"]: each for each in workloads for owner in each["metadata"].get("ownerReferences", [])}

    def _list_jobs(self, kind: Kind) -> dict[str, Object]:
        return {each["metadata"]["name"]: each for each in self.api.items(kind, self.namespace)}

    def _list_pods(self, label: str) -> dict[str, list[Object]]:
        selector = f"{label} in ({','.join(self._few)})" if self._few else label
        found: dict[str, list[Object]] = {}
        for pod in self._if_allowed(POD, labelSelector=selector):
            found.setdefault(pod["metadata"]["labels"][label], []).append(pod)
        return found

    def _if_allowed(self, kind: Kind, **selectors: str) -> list[Object]:
        if not self.explained:
            return []
        try:
            return self.api.items(kind, self.namespace, **selectors)
        except Forbidden as error:
            self.missing_right = str(error)
            return []
