"""`files` and `git` in real pods."""

import hashlib
from pathlib import Path

import pytest

from tests.support import needs
from tests.support.cluster.images import Image
from tests.support.cluster.kinds import KINDS
from tests.support.cluster.node import STOCK_IMAGE
from tests.support.cluster.sandbox import NODE_ADDRESS
from tests.support.cluster.site import running_site
from tests.support.shipping import ODD_FILES, repository_with, write_odd_files

GIT_IMAGE = "test/git:1"


@pytest.fixture(scope="module")
def site(target):
    program = Path(needs.program("git", "git")).read_bytes()
    git = Image(GIT_IMAGE, programs=dict.fromkeys(("/usr/bin/git", "/usr/bin/git-upload-pack"), program))
    with running_site(KINDS[target].controllers, more_images=[git]) as running:
        yield running


def job_on(site, target, **settings):
    launch = {"launch": "manual"} if target == "trainjob" else {}
    framework = "plain" if target == "job" else KINDS[target].framework
    return site.job(framework=framework, target=target, image=STOCK_IMAGE, nodes=2, **launch, **settings)


@pytest.mark.parametrize("target", ["job", "mpijob", "trainjob"], scope="module")
def test_each_file_arrives_as_it_is(site, target):
    job = job_on(site, target, run="./code/run.sh && find . -type f -exec sha256sum {} +")
    job.settings["files"] = write_odd_files(job.work)
    job.start().wait_until("succeeded")
    log = job.specc("logs").stdout
    for name, content in (ODD_FILES | {"result": b"ran\n"}).items():
        assert f"{hashlib.sha256(content).hexdigest()}  ./{name}\n" in log


@pytest.mark.parametrize("target", ["job"], scope="module")
def test_the_pinned_commit_is_the_working_directory(site, target):
    _, commit = repository_with(site.cluster.folder / "git/code", {"a.txt": "pinned\n", "b.txt": "pinned\n"})
    site.cluster.run("git", "daemon", f"--listen={NODE_ADDRESS}", "--base-path=git", "--export-all")
    code = {"repo": f"git://{NODE_ADDRESS}/code", "commit": commit}
    as_trainer = {"pod": {"spec": {"securityContext": {"runAsUser": 1000}}}}
    settings = {"run": "cat a.txt b.txt", "files": ["b.txt"], "kubernetes": as_trainer}
    with_git, without_git = (job_on(site, target, git=each, **settings) for each in (code | {"image": GIT_IMAGE}, code))
    for job in (with_git, without_git):
        job.work.write("b.txt", "shipped\n")
        job.start()
    with_git.wait_until("succeeded")
    assert with_git.specc("logs").stdout == "pinned\nshipped\n"
    without_git.wait_until("failed", reason="this image has no git")


SSH_SERVER = """
cd /state && for key in host user other; do ssh-keygen -q -t ed25519 -N "" -f $key; done
mkdir -p /run/sshd && touch ready
exec /usr/sbin/sshd -De -h /state/host -o AuthorizedKeysFile=/state/user.pub -o StrictModes=no
"""


@pytest.mark.parametrize("target", ["job"], scope="module")
def test_a_checkout_over_ssh_needs_the_right_key_and_the_right_server(site, target):
    server = site.job(framework="plain", image=GIT_IMAGE, run=SSH_SERVER)
    _, commit = repository_with(server.state / "code", {"a.txt": "pinned\n"})
    server.settings["volumes"] = {"/state": {"host": str(server.state)}}
    server.start().wait_until("running")
    server.wait_for((server.state / "ready").exists, "the server's keys")
    address = server.pods()[0]["status"]["podIP"]

    def client(key, host_key, user=0):
        code = {"repo": f"root@{address}:/state/code", "commit": commit, "secret": "deploy"}
        as_user = {"pod": {"spec": {"securityContext": {"runAsUser": user}}}}
        job = site.job(framework="plain", image=GIT_IMAGE, git=code, run="cat a.txt", kubernetes=as_user)
        keys = {"ssh-privatekey": (server.state / key).read_text().strip()}
        if host_key:
            keys["known_hosts"] = f"{address} {(server.state / host_key).read_text()}"
        job.namespace.create("Secret", "deploy", stringData=keys)
        return job.start()

    good = [client("user", "host.pub", user) for user in (0, 1000)]
    bad = {
        "Permission denied": client("other", "host.pub"),
        "Host key verification failed": client("user", "other.pub"),
        "has no key known_hosts": client("user", None),
    }
    for job in good:
        job.wait_until("succeeded")
        assert job.specc("logs").stdout == "pinned\n"
    for reason, job in bad.items():
        job.wait_until("failed")
        assert reason in job.specc("logs").stdout
