"""What docs/architecture.md promises, beyond the layers that `make lint` checks."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import grimp
import pytest

from specc.spec.project import cluster_types
from specc.targets import REGISTRY
from tests.support.needs import REPOSITORY

RULES = REPOSITORY / "specc" / "rules"


def test_no_file_imports_itself_through_others():
    """Imports inside functions count too."""
    graph = grimp.build_graph("specc", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


@pytest.mark.parametrize("path", sorted(RULES.rglob("*.py")), ids=lambda path: str(path.relative_to(RULES)))
def test_general_rules_do_not_ask_which_system_they_have(path):
    text = path.read_text()
    comparisons = [ast.unparse(node) for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Compare)]
    assert ".system" not in text
    assert [each for each in comparisons if re.search(r"\.(target|title) (==|!=|(not )?in \()", each)] == []


def test_every_type_of_cluster_has_a_target():
    assert set(cluster_types()) <= {entry.system for entry in REGISTRY.values()}


def test_a_spec_loads_only_its_own_target(work):
    work.spec(target="job")
    program = "import sys; from specc.cli.main import main; main(['validate']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], cwd=work.root, capture_output=True, text=True, check=True)
    loaded = done.stdout.split()
    assert [name for name in loaded if ".kinds." in name] == ["specc.targets.kubernetes.kinds.job"]
    assert [name for name in loaded if re.match(r"specc\.targets\.(slurm|sge|docker|scripts\.rules)", name)] == []


@pytest.mark.parametrize("arguments", [["validate"], ["validate", "specs/demo.yaml"], ["compile"]])
def test_a_hook_loads_nothing_that_a_plain_spec_does_not_need(work, arguments):
    """Nearly all of a hook's time goes to loading modules."""
    work.spec(nodes=2, resources={"gpu": 2}, env={"NCCL_DEBUG": "INFO"})
    program = f"import sys; from specc.cli.main import main; assert main({arguments}) == 0; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], cwd=work.root, capture_output=True, text=True, check=True)
    unneeded = (
        r"(click|dataclasses|difflib|inspect|pickle|shutil|subprocess|tempfile)$"
        r"|specc\.(fixing|importer|live|policy|smoke|pipeline\.worker|programs\.entry|shell\.(parsing|running))"
        r"|specc\.gitops\.(administrator|argocd|differences|flux|folder|hand_written)"
    )
    if arguments[0] == "validate":
        unneeded += r"|specc\.gitops"
    assert [name for name in done.stdout.split() if re.match(unneeded, name)] == []
