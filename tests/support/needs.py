"""What tests need from outside the repository. A test that lacks it is skipped, with what to install."""

import os
import shutil
from pathlib import Path

import pytest

from specc.smoke.environments import environment_for, is_made

REPOSITORY = Path(__file__).parent.parent.parent
OPTIONAL = "optional: "
CONTROLLERS_WITH_CRDS = {"JobSet": "jobset", "RayJob": "kuberay"}


def program(name, package):
    """The path of a program; `package` says where to get it."""
    return shutil.which(name) or pytest.skip(f"`{name}` is not on PATH: install {package}")


def framework(name):
    """Its environment. Making them all takes minutes and gigabytes, so no test does that unasked."""
    if not is_made(name):
        pytest.skip(f"the {name} environment is not made: run `make environments`")
    return environment_for(name)


def folder(variable, holding):
    path = os.environ.get(variable)
    if not path or not Path(path).is_dir():
        pytest.skip(f"set {variable} to a folder that holds {holding}")
    return Path(path).resolve()


def crds():
    return folder("SPECC_TEST_CRDS", "the upstream CRDs (see docs/development.md)")


def trainers():
    return folder("SPECC_TEST_TRAINERS", "the packages of tests/programs/tools.txt, as `.ci/install` puts them there")


def node_image():
    path = os.environ.get("SPECC_TEST_IMAGE")
    if not path or not Path(path).is_file():
        pytest.skip("set SPECC_TEST_IMAGE to the archive of a root file system, as `.ci/install` makes it")
    return Path(path)


def controller(name):
    """Its folder. `.ci/install` cannot build these, so their absence is never a failure."""
    path = os.environ.get("SPECC_TEST_OPERATORS")
    if not path or not Path(path, name, "controller").is_file():
        pytest.skip(f"{OPTIONAL}set SPECC_TEST_OPERATORS to a folder with `{name}` (see docs/development.md)")
    return Path(path, name).resolve()


def controllers_crds():
    """Some definitions come with their controller. Without that, the tests that need one skip."""
    operators = os.environ.get("SPECC_TEST_OPERATORS")
    patterns = [f"{name}/manifests/*{kind.lower()}s.yaml" for kind, name in CONTROLLERS_WITH_CRDS.items()]
    return [path for pattern in patterns for path in Path(operators).glob(pattern)] if operators else []


def corpus():
    return folder("SPECC_TEST_CORPUS", "the public jobs, in tutorials/ and open/ (see docs/development.md)")
