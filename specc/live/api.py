"""Requests to one API server: reads, and dry runs. Each failure becomes one line that names its cause.

The `kubernetes` client supplies the kubeconfig's credentials and the connections. Its typed models are not used:
they take seconds to load, and refuse objects that the server accepts.
"""

import json
import re
import time
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import quote, urlencode

import urllib3

from specc import __version__
from specc.findings.errors import Unusable
from specc.findings.wording import printable, shortened

Object: TypeAlias = dict[str, Any]

TIMEOUT_SECONDS = 15.0
PAGE_SIZE = 500
KUEUE_GROUP = "kueue.x-k8s.io"
_ATTEMPTS = 4  # when the server is busy, or a list outlives its snapshot
_DENIAL = re.compile(r'User ".*" cannot \w+ (resource|path)')


class Unreachable(Unusable):
    """The server did not answer, or not properly. It may do so later."""


class Forbidden(Unusable):
    """The user lacks a right."""


class NotServed(Unusable):
    """The server does not know a kind, in this version."""


class Kind(NamedTuple):
    api_version: str
    name: str


class Answer(NamedTuple):
    status: int
    body: Object

    @property
    def message(self) -> str:
        return str(self.body.get("message") or f"HTTP status {self.status}")


POD, EVENT, NODE, NAMESPACE = (Kind("v1", name) for name in ("Pod", "Event", "Node", "Namespace"))


class Api:
    def __init__(self, client: Any, context: str, namespace: str) -> None:
        """`namespace` is the context's own."""
        self.context = context
        self.namespace = namespace
        self._client = client
        self._host: str = client.configuration.host
        self._plurals: dict[str, dict[str, str]] = {}

    def __str__(self) -> str:
        return f"context `{self.context}`"

    def serves(self, kind: Kind) -> bool:
        return kind.name in self._kinds_in(kind.api_version)

    def group_versions(self, group: str) -> list[str]:
        answer = self._send("GET", f"/apis/{group}")
        return [] if answer.status == 404 else [each["groupVersion"] for each in self._checked(answer)["versions"]]

    def get(self, kind: Kind, namespace: str | None, name: str) -> Object | None:
        answer = self._send("GET", f"{self._path(kind, namespace)}/{quote(name, safe='')}")
        return None if answer.status == 404 else self._checked(answer)

    def items(self, kind: Kind, namespace: str | None = None, **selectors: str) -> list[Object]:
        """Page by page, so that a large cluster need not build one huge answer."""
        path, found, token, restarts = self._path(kind, namespace), list[Object](), "", 0
        while True:
            answer = self._send("GET", path, {**selectors, "limit": str(PAGE_SIZE), "continue": token})
            if answer.status == 410 and (restarts := restarts + 1) < _ATTEMPTS:
                found, token = [], ""
                continue
            page = self._checked(answer)
            found += page.get("items") or []
            if not (token := page.get("metadata", {}).get("continue", "")):
                return found

    def dry_run(self, kind: Kind, namespace: str, body: Object) -> Answer:
        """What the server would say to creating this object. A refusal of the object itself is returned."""
        query = {"dryRun": "All", "fieldValidation": "Strict"}
        answer = self._send("POST", self._path(kind, namespace), query, body)
        if answer.status in (401, 429) or answer.status >= 500 or _DENIAL.search(answer.message):
            self._checked(answer)
        return answer

    def log(self, namespace: str, pod: str, query: Mapping[str, str]) -> Iterator[bytes]:
        # Training can be silent for hours.
        patience = None if query.get("follow") else TIMEOUT_SECONDS
        response = self._open("GET", f"{self._path(POD, namespace)}/{quote(pod, safe='')}/log", query, None, patience)
        try:
            if response.status >= 300:
                self._checked(self._read(response))
            while chunk := response.read1(2**16):
                yield chunk
        except urllib3.exceptions.HTTPError as error:
            raise Unreachable(f"the log of `{pod}` broke off: {_cause(error)}") from None
        finally:
            response.close()

    def _path(self, kind: Kind, namespace: str | None) -> str:
        if not self.serves(kind):
            group = kind.api_version.rpartition("/")[0]
            others = (
                [each for each in self.group_versions(group) if self.serves(Kind(each, kind.name))] if group else []
            )
            reason = f"only `{others[0]}`" if others else "its CRD is not installed"
            raise NotServed(f"{self} has no {kind.name} `{kind.api_version}`: {reason}")
        scope = f"/namespaces/{quote(namespace, safe='')}" if namespace else ""
        return f"{_root(kind.api_version)}{scope}/{self._plurals[kind.api_version][kind.name]}"

    def _kinds_in(self, api_version: str) -> dict[str, str]:
        if api_version not in self._plurals:
            if api_version != "v1":
                self._kinds_in("v1")  # or any server's 404 would pass for a missing CRD
            answer = self._send("GET", _root(api_version))
            if api_version == "v1" and (answer.status == 404 or "resources" not in self._checked(answer)):
                raise Unusable(f"{self._host} ({self}) is not a Kubernetes API server")
            resources = [] if answer.status == 404 else self._checked(answer).get("resources", [])
            self._plurals[api_version] = {each["kind"]: each["name"] for each in resources if "/" not in each["name"]}
        return self._plurals[api_version]

    def _send(self, method: str, path: str, query: Mapping[str, str] = {}, body: Object | None = None) -> Answer:
        for attempt in range(1, _ATTEMPTS + 1):
            answer = self._read(self._open(method, path, query, body, TIMEOUT_SECONDS))
            if answer.status != 429 or attempt == _ATTEMPTS:
                break
            time.sleep(attempt / 2)
        return answer

    def _open(
        self, method: str, path: str, query: Mapping[str, str], body: Object | None, patience: float | None
    ) -> urllib3.BaseHTTPResponse:
        headers = {"Accept": "application/json, */*", "User-Agent": f"specc/{__version__}"}
        headers |= {"Content-Type": "application/json"} if body else {}
        headers |= {each["key"]: each["value"] for each in self._client.configuration.auth_settings().values()}
        url = f"{self._host}{path}"
        if parameters := urlencode({key: value for key, value in query.items() if value}):
            url += f"?{parameters}"
        try:
            response: urllib3.BaseHTTPResponse = self._client.rest_client.pool_manager.request(
                method,
                url,
                body=json.dumps(body) if body else None,
                headers=headers,
                timeout=urllib3.Timeout(connect=TIMEOUT_SECONDS, read=patience),
                retries=False,
                preload_content=False,
            )
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise self._unreachable(error) from None
        except ValueError:
            # The error's own text would show the token.
            raise Unusable(f"the token of {self} cannot be sent: it holds a line break or the like") from None
        return response

    def _read(self, response: urllib3.BaseHTTPResponse) -> Answer:
        try:
            data = response.read()
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise self._unreachable(error) from None
        try:
            body = json.loads(data)
        except ValueError:
            body = None
        if not isinstance(body, dict) and response.status < 400:
            raise Unreachable(f"{self._host} ({self}) does not answer like a Kubernetes API server")
        return Answer(response.status, body if isinstance(body, dict) else {})

    def _checked(self, answer: Answer) -> Object:
        if answer.status < 300:
            return answer.body
        message = printable(shortened(answer.message, 400))
        if answer.status == 401:
            raise Unusable(f"the server does not accept the credentials of {self}: log in again")
        if answer.status == 403:
            raise Forbidden(f"{self} lacks a right: {message.rpartition('forbidden: ')[2]}")
        raise (Unreachable if answer.status >= 429 else Unusable)(f"the server of {self} answers: {message}")

    def _unreachable(self, error: Exception) -> Unreachable:
        return Unreachable(f"cannot reach {self._host} ({self}): {_cause(error)}")


def _root(api_version: str) -> str:
    return f"/{'apis' if '/' in api_version else 'api'}/{quote(api_version)}"


def _cause(error: BaseException) -> str:
    """The system's own words, without the layers that urllib3 wraps around them."""
    while inner := error.__cause__ or next((each for each in error.args if isinstance(each, BaseException)), None):
        error = inner
    if isinstance(error, TimeoutError | urllib3.exceptions.ReadTimeoutError):
        return f"no answer within {TIMEOUT_SECONDS:g} s"
    if problem := getattr(error, "verify_message", None):
        return f"its certificate is not trusted: {problem}"
    return printable(getattr(error, "strerror", None) or str(error))
