"""From a kubeconfig to connections, and which context stands for which cluster of the project."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

import yaml

from specc.findings.errors import Unusable
from specc.findings.wording import printable, shortened, suggestion
from specc.live.api import Api
from specc.spec.project import Cluster


class Contexts:
    """Only a kubeconfig says where the server is: specc never tries a pod's own service account, or localhost."""

    def __init__(self, kubeconfig: str | None, context: str | None) -> None:
        self._paths = kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config"
        self._chosen = context
        self._clusters: dict[str, str] = {}  # by the context that each was given
        self._apis: dict[str, Api] = {}

    def api_for(self, cluster: str | None) -> Api:
        """The context that was asked for, else the one with the cluster's name, else the current one."""
        contexts, current = self._contents
        name = self._chosen or (cluster if cluster in contexts else current)
        if not name or name not in contexts:
            problem = f"no context `{name}`" if name else "no current context"
            advice = suggestion(name or "", contexts) if contexts else "it has none at all"
            raise Unusable(f"{self._paths} has {problem}; for --context, {advice}")
        # One cluster's answers would pass for the other's.
        if cluster and (other := self._clusters.setdefault(name, cluster)) != cluster:
            raise Unusable(
                f"`{other}` and `{cluster}` would both be looked up in context `{name}`: "
                "take one cluster at a time, or give each a context of its own name"
            )
        if name not in self._apis:
            self._apis[name] = Api(self._client(name), name, contexts[name].get("namespace") or "default")
        return self._apis[name]

    @cached_property
    def _merged(self) -> Any:
        if not any(Path(path).expanduser().exists() for path in self._paths.split(os.pathsep) if path):
            raise Unusable(f"there is no kubeconfig at {self._paths}: name one with --kubeconfig")
        from kubernetes.config.kube_config import KubeConfigMerger

        with self._reading():
            return KubeConfigMerger(self._paths)

    @cached_property
    def _contents(self) -> tuple[dict[str, Any], str | None]:
        merged = self._merged
        with self._reading():
            contexts = {str(each["name"]): dict(each["context"].value) for each in merged.config.value["contexts"]}
            # As in kubectl the first file decides; the client would take the last.
            currents = (merged.config_files[path].get("current-context") for path in merged.paths)
            return contexts, next(filter(None, currents), None)

    def _client(self, context: str) -> Any:
        from kubernetes.client import ApiClient, Configuration
        from kubernetes.config.kube_config import KubeConfigLoader

        # The client only logs a login plugin's failure, and would go on without credentials.
        complaints = BufferingHandler(capacity=100)
        complaints.setLevel(logging.ERROR)
        logging.getLogger().addHandler(complaints)
        try:
            with self._reading():
                settings = Configuration()
                settings.host = ""
                # A refreshed token is saved, as kubectl does: the old one may have been used up.
                loader = KubeConfigLoader(
                    self._merged.config, context, config_base_path=None, config_persister=self._merged.save_changes
                )
                loader.load_and_set(settings)
                if complaints.buffer:
                    reason = printable(shortened(complaints.buffer[0].getMessage(), 300))
                    raise Unusable(f"cannot log in to context `{context}`: {reason}")
                if not settings.host.startswith(("https://", "http://")):
                    raise Unusable(f"in {self._paths}, the cluster of context `{context}` has no URL as its `server`")
                return ApiClient(settings)
        finally:
            logging.getLogger().removeHandler(complaints)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """The client meets a malformed file with whatever exception comes."""
        try:
            yield
        except Unusable:
            raise
        except yaml.YAMLError as error:
            # The error's own text quotes the line, which may hold a token.
            mark = getattr(error, "problem_mark", None)
            place = f" at line {mark.line + 1}" if mark else ""
            raise Unusable(f"cannot use {self._paths}: its YAML is broken{place}") from None
        except OSError as error:
            raise Unusable(f"cannot use {self._paths}: {error.strerror or error}") from None
        except Exception as error:
            raise Unusable(f"cannot use {self._paths}: {_fault(error)}") from None


def _fault(error: Exception) -> str:
    if type(error).__name__ != "ConfigException":
        return "it is not a kubeconfig"
    # After " in " the client prints the entry that it looked at, credentials and all.
    return printable(shortened(str(error).removeprefix("Invalid kube-config file. ").partition(" in ")[0], 200))


def namespace_for(named: str | None, cluster: Cluster, api: Api) -> str:
    """Where a job lands. Argo CD and Flux know nothing of the user's context."""
    fallback = "default" if cluster.is_synced else api.namespace
    return str(named or cluster.settings.text("namespace") or fallback)
