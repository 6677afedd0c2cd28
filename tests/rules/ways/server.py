"""Each way sets the cluster up as the rule's page says."""

from tests.support.live import Namespace


def validate(work, options):
    return work.specc("validate", "--server", *options)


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
