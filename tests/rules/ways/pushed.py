"""Each example is laid over a repository in which `train` is pushed."""

import shutil

from tests.support.team import REPO, Remote

TRAIN = {"name": "train", "run": "python train.py --epochs 10"}


def over_a_pushed_job(work, command="compile", base=None, tool="argocd", **settings):
    example = {path.relative_to(work.root): path.read_bytes() for path in work.root.rglob("*") if path.is_file()}
    clone = Remote(work.root).clone("clone")
    clone.cluster(**{tool: {"repo": REPO}})
    if base:
        clone.write("specs/_base.yaml", base)
        clone.write("specs/train.yaml", {"extends": "_base.yaml", **TRAIN})
    else:
        clone.spec("specs/train.yaml", framework="pytorch", **TRAIN, **settings)
    clone.push()
    for name, content in example.items():
        clone.write(name, content)
    return clone.specc(command)


def pushed_job_changed(work):
    return over_a_pushed_job(work)


def revision_fell(work):
    return over_a_pushed_job(work, revision=2)


def pushed_job_kept(work):
    return over_a_pushed_job(work, base={"version": 1, "framework": "pytorch", "image": "example/train:1.0"})


def pushed_job_fault(work):
    example = work.read("specs/train.yaml")
    clone = Remote(work.root).clone("clone")
    clone.cluster(argocd={"repo": REPO})
    clone.spec("specs/train.yaml", framework="pytorch", timeout="10h", **TRAIN)
    clone.specc("compile")
    clone.edit("generated/prod/train.yaml", "          activeDeadlineSeconds: 36000\n", "")
    clone.commit()
    clone.git("push", "origin", "HEAD:main")
    clone.write("specs/train.yaml", example)
    return clone.specc("validate")


def pushed_file_edited(work):
    return over_a_pushed_job(work, "plan")


def stale_commit(work):
    example = work.read("specs/train.yaml")
    clone = Remote(work.root).clone("clone")
    clone.cluster(argocd={"repo": REPO})
    clone.spec("specs/train.yaml", framework="pytorch", **TRAIN)
    clone.specc("compile")
    clone.write("specs/train.yaml", example)
    clone.commit()
    return clone.specc("plan", "--base", "none")


def blocks_sync(work):
    return over_a_pushed_job(work)


def unsynced_file(work):
    return over_a_pushed_job(work, tool="flux")


def removed_in_handover(work):
    work.cluster(flux={"repo": REPO})
    return over_a_pushed_job(work, "plan")


def incomplete_checkout(work):
    patterns = work.read(".git/info/sparse-checkout").split()
    shutil.rmtree(work.root / ".git")
    clone = Remote(work.root).clone("clone")
    clone.spec()
    clone.spec("specs/vision/train.yaml", **TRAIN)
    clone.push()
    clone.git("sparse-checkout", "set", "--no-cone", *patterns)
    return clone.specc("compile")


def missing_base(work):
    return over_a_pushed_job(work)


def misnamed_spec(work):
    (example,) = (work.root / "specs").iterdir()
    text = example.read_bytes()
    example.unlink()
    work.spec("specs/train.yaml", framework="pytorch", **TRAIN)
    work.spec("specs/other.yaml", name="other")
    work.specc("compile")
    (work.root / "specs/train.yaml").unlink()
    example.write_bytes(text)
    return work.specc("compile")
