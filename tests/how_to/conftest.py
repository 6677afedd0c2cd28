import pytest

from tests.support.pages import environment_of_a_user


@pytest.fixture
def user(tmp_path_factory):
    """The variables of a user who has specc and pre-commit on PATH, and no cluster."""
    home = tmp_path_factory.mktemp("home")
    # Many CI images switch Python's buffers off, which would hide output that comes in the wrong order.
    return environment_of_a_user(home) | {"KUBECONFIG": str(home / "kubeconfig"), "PYTHONUNBUFFERED": ""}
