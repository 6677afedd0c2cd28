"""`specc lsp` in a process of its own, through pygls's client."""

import asyncio
import sys

import pytest

from tests.pipeline.test_recognition import MANIFEST, SLURM

pytest.importorskip("pygls", reason="install specc with its extra `lsp`")

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.workspace import TextDocument

SPEC = "version: 1\nname: demo\nframework: pytorch\nimage: a/b:1\nrun: python a.py\nresources: {cpu: 1, memory: 1Gi}\n"
PATIENCE = 120


class Editor:
    def __init__(self, root):
        self.root, self.client, self.documents = root, LanguageClient("test", "1"), {}
        self.published = asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))

    async def __aenter__(self):
        await self.client.start_io(sys.executable, "-m", "specc", "lsp", "--stdio", cwd=self.root.parent)
        await self.client.initialize_async(
            types.InitializeParams(types.ClientCapabilities(), root_uri=self.root.as_uri())
        )
        self.client.initialized(types.InitializedParams())
        return self

    async def __aexit__(self, *error):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()

    def uri(self, name):
        return (self.root / name).as_uri()

    def type(self, name, text):
        """Opens the file with this text, or replaces its text. Nothing is saved."""
        uri = self.uri(name)
        if name in self.documents:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(version=2, uri=uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(uri, "yaml", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.documents[name] = text

    async def diagnostics(self, name):
        while (params := await self.published.get()).uri != self.uri(name):
            pass
        return [each for each in params.diagnostics if each.severity != types.DiagnosticSeverity.Information]

    async def fixed_texts(self, name, line):
        place = types.Range(types.Position(line, 0), types.Position(line, 0))
        params = types.CodeActionParams(
            types.TextDocumentIdentifier(self.uri(name)), place, types.CodeActionContext([])
        )
        texts = []
        for action in await self.client.text_document_code_action_async(params):
            (edit,) = action.edit.changes[self.uri(name)]
            document = TextDocument(self.uri(name), self.documents[name])
            document.apply_change(types.TextDocumentContentChangePartial(range=edit.range, text=edit.new_text))
            texts.append(document.source)
        return texts

    async def hover(self, name, line):
        params = types.HoverParams(types.TextDocumentIdentifier(self.uri(name)), types.Position(line, 1))
        answer = await self.client.text_document_hover_async(params)
        return answer and answer.contents.value


def in_editor(work, steps):
    async def session():
        async with Editor(work.root) as editor:
            await steps(editor)

    asyncio.run(asyncio.wait_for(session(), PATIENCE))


def test_findings_follow_the_unsaved_text(work):
    async def steps(editor):
        for name, text in {
            "specs/a b.yaml": SPEC + "expect: {gpus: 4}\n",
            "job.yaml": MANIFEST,
            "train": SLURM,
        }.items():
            editor.type(name, text)
            codes = [each.code for each in await editor.diagnostics(name)]
            assert {"unexpected-total", "ranks-exceed-gpus"} & set(codes)
        editor.type("train", SLURM.replace("=8", "=4"))
        assert await editor.diagnostics("train") == []
        editor.type("notes.md", SLURM)
        assert await editor.diagnostics("notes.md") == []

    in_editor(work, steps)
    assert list(work.root.iterdir()) == []


def test_an_unsaved_base_counts_for_its_specs_until_it_is_closed(work):
    work.write("specs/_base.yaml", "nodes: 1\n")
    work.write("specs/a.yaml", SPEC + "extends: _base.yaml\nexpect: {replicas: 1}\n")

    async def steps(editor):
        editor.type("specs/_base.yaml", "nodes: 2\n")
        (found,) = await editor.diagnostics("specs/a.yaml")
        assert (found.code, found.range.start.line) == ("unexpected-total", 7)
        assert found.related_information[0].location.uri == editor.uri("specs/_base.yaml")
        closed = types.TextDocumentIdentifier(editor.uri("specs/_base.yaml"))
        editor.client.text_document_did_close(types.DidCloseTextDocumentParams(closed))
        assert await editor.diagnostics("specs/a.yaml") == []

    in_editor(work, steps)


def test_quick_fixes_and_positions_after_an_emoji(work):
    typed = (SPEC + "env: {A: \U0001f680, B: b}\nnum_nodes: 2\nmpi: {args: [\U0001f680], bad: 1}\n").replace(
        "\n", "\r\n"
    )

    async def steps(editor):
        editor.type("specs/a.yaml", typed)
        found = await editor.diagnostics("specs/a.yaml")
        assert [(each.range.start.line, each.range.start.character) for each in found] == [(7, 0), (8, 18)]
        assert await editor.fixed_texts("specs/a.yaml", 7) == [typed.replace("num_nodes", "nodes")]
        assert await editor.fixed_texts("specs/a.yaml", 8) == []
        editor.type("job.sh", SLURM.replace("--time=10", "--mem=8Gi"))
        assert await editor.fixed_texts("job.sh", 2) == [SLURM.replace("--time=10", "--mem=8G")]

    in_editor(work, steps)


def test_hover_gives_the_totals(work):
    sweep = SPEC.replace("cpu: 1", "gpu: 8") + "nodes: ${{ matrix.n }}\nmatrix: {n: [2, 4]}\n"
    second = MANIFEST.replace("name: fit", "name: second").replace("=8", "=4")

    async def steps(editor):
        editor.type("specs/a.yaml", sweep)
        assert (await editor.hover("specs/a.yaml", 6)).splitlines() == [
            "```text",
            "Job     Nodes  GPUs  Processes  Pods",
            "demo-2      2    16         16     2",
            "demo-4      4    32         32     4",
            "```",
        ]
        assert await editor.hover("specs/a.yaml", 0) is None
        editor.type("jobs.yaml", f"{MANIFEST}---\n{second}")
        assert (await editor.hover("jobs.yaml", 21)).splitlines()[2:-1] == ["second      1     4          4     1"]
        editor.type("jobs.yaml", "kind: PyTorchJob\nreplicas: [")
        assert await editor.hover("jobs.yaml", 1) is None

    in_editor(work, steps)
