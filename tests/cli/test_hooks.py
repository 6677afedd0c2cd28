"""A line with no flag runs without the parser of the command line."""

import shutil

import pytest


@pytest.mark.parametrize("command", ["validate", "compile"])
@pytest.mark.parametrize("paths", [[], ["specs"], ["specs/demo.yaml", "absent.yaml"], [""]])
def test_the_result_is_the_same_as_through_the_parser(work, command, paths):
    work.spec(framework="mxnet", nodes=2)
    plain = work.specc(command, *paths), work.generated()
    shutil.rmtree(work.root / "generated", ignore_errors=True)
    assert (work.specc(command, "--", *paths), work.generated()) == plain
