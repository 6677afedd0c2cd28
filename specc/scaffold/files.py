"""The files of a new project."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from specc.gitops.git import prefix_of, repository_root
from specc.scaffold.forges import FORGES, CiSettings
from specc.scaffold.places import Release, has_submodules
from specc.scaffold.writing import File, quoted, template
from specc.spec.project import PROJECT_FILE, Project
from specc.spec.schema.loading import SCHEMA_FOLDER
from specc.spec.sync_tools import FLUX, SyncTool

CHAINERJOB_CRD = SCHEMA_FOLDER.parent / "deploy" / "chainerjob-crd.yaml"
_ATTRIBUTES = (
    "# specc compares these files byte for byte, so git must leave their line ends alone.\n/generated/** -text\n"
)


class Scaffold(NamedTuple):
    root: Path
    repo: str | None
    branch: str
    release: Release | None
    forge: str  # a key of `FORGES`
    tool: SyncTool

    def files(self) -> Iterator[File]:
        root = self.root
        # pre-commit and the forges look only at the top of a repository.
        top = repository_root(root) or root
        is_new = not Project(root, {}, None, {}).spec_files()
        yield File(root / PROJECT_FILE, self._project_file(is_new), to_fill_in=self._left_to_do(is_new))
        # Among jobs that are live, an example would be one more that starts.
        if is_new and not os.path.lexists(root / PROJECT_FILE):
            yield File(root / "specs/hello.yaml", template("hello.yaml"))
        for name in ("spec.schema.json", "project.schema.json"):
            yield File(root / ".specc" / name, (SCHEMA_FOLDER / name).read_text(encoding="utf-8"))
        yield File(root / ".gitattributes", _ATTRIBUTES, _ATTRIBUTES, "generated/")
        yield File(top / ".pre-commit-config.yaml", f"repos:\n{self._hook()}", self._hook(), "specc-validate")
        ci = CiSettings(top, prefix_of(root), self.branch, self.release, has_submodules(root / "specs"))
        yield from FORGES[self.forge](ci)

    @property
    def _needs_secret(self) -> bool:
        return self.tool is FLUX and self.repo is not None and self.repo.startswith("ssh://")

    def _left_to_do(self, is_new: bool) -> str:
        if not is_new or not self.repo:
            return f"To have {self.tool.name} apply the jobs, fill in `{self.tool.key}` in {{}}."
        if self._needs_secret:
            return "Flux needs a key for this repository: make the Secret that {} names with `flux create secret git`."
        return ""

    def _sync_section(self) -> list[str]:
        lines = [
            f"{self.tool.key}:",
            f"  repo: {quoted(self.repo or 'https://git.example.com/ml/jobs.git')}",
            f"  branch: {quoted(self.branch)}",
        ]
        if self._needs_secret:
            lines.append("  secret: git # in the namespace specc-prod")
        return lines

    def _project_file(self, is_new: bool) -> str:
        cluster = [
            "type: kubernetes # or sge, slurm, docker",
            "namespace: default",
            "# What is installed there. `job` needs no operator; add mpijob, pytorchjob, trainjob and so on.",
            "targets: [job]",
            *(line if self.repo else f"# {line}" for line in self._sync_section()),
        ]
        clusters = ["clusters:", "  prod:", *(f"    {line}" for line in cluster)]
        # Specs that are there already were written for no particular cluster, and keep their meaning.
        lines = clusters if is_new else [f"# {line}" for line in clusters]
        return "\n".join(["# yaml-language-server: $schema=.specc/project.schema.json", "version: 1", *lines, ""])

    def _hook(self) -> str:
        if self.release:
            lines = [f"- repo: {quoted(self.release.url)}", f"  rev: {quoted(self.release.revision)}"]
            lines += ["  hooks:", "    - id: specc-validate"]
        else:
            lines = template("local-hook.yaml").splitlines()
        return "".join(f"  {line}\n" for line in lines)
