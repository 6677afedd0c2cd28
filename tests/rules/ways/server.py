"""Each way sets the cluster up as the rule's page says."""

from contextlib import chdir

from specc.live.server_check import ServerCheck
from specc.report.text import format_text
from specc.validator import Validator
from specc.verdict import Verdict
from tests.support.live import Namespace
from tests.support.workspace import Result


def validate(work, options):
    verdict, server = Verdict(), ServerCheck(str(options[1]), None)
    with chdir(work.root):
        Validator(verdict, observer=lambda job, cluster, _: verdict.add(server.check(job, cluster))).check_paths([])
    return Result(int(verdict.failed()), format_text(verdict, False), "")


def server_refusal(work, api_server):
    guarded = Namespace(api_server, "guarded", labels={"pod-security.kubernetes.io/enforce": "baseline"})
    return validate(work, guarded.options)


def missing_object(work, api_server):
    namespace = Namespace(api_server)
    namespace.create("Secret", "tokens", stringData={"hub": "example"})
    work.cluster(namespace=namespace.name)
    return validate(work, namespace.options)


def unchecked_object(work, api_server):
    namespace = Namespace(api_server)
    namespace.claim("data")
    namespace.allow_viewer(["create", "get"], "mpijobs", "pods", "persistentvolumeclaims")
    work.cluster(namespace=namespace.name)
    return validate(work, namespace.viewer_options)


def quota_in_use(work, api_server):
    busy = Namespace(api_server, "busy")
    busy.quota({"requests.nvidia.com/gpu": "8"}, used={"requests.nvidia.com/gpu": "6"})
    return validate(work, busy.options)
