import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import needs
from tests.support.kube import ApiServer
from tests.support.workspace import Workspace

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=20_000)
settings.load_profile(os.environ.get("SPECC_TEST_PROFILE", "quick"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With SPECC_TEST_NO_SKIPS set, a test that lacks a tool fails."""
    report = yield
    if report.skipped and os.environ.get("SPECC_TEST_NO_SKIPS") and needs.OPTIONAL not in report.longrepr[2]:
        report.outcome = "failed"
        report.longrepr = f"skipped, which SPECC_TEST_NO_SKIPS forbids: {report.longrepr[2]}"
    return report


@pytest.fixture
def work(tmp_path, monkeypatch):
    """An empty folder as the working directory, with a way to run specc in it."""
    monkeypatch.chdir(tmp_path)
    for name in ("GITHUB_WORKSPACE", "CI_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    return Workspace(tmp_path)


@pytest.fixture(scope="session")
def api_server():
    """A real API server with every kind but MPIJob v1."""
    with ApiServer(without="mpijobs.v1.yaml", more=needs.controllers_crds()) as server:
        yield server


@pytest.fixture(scope="session")
def api_server_v1():
    """Another, since the two MPIJobs cannot be installed side by side."""
    with ApiServer(only="mpijobs.v1.yaml") as server:
        yield server
