"""The main job, through pytest-lsp and the capabilities of real editors."""

import asyncio
import time

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

from tests.support.client import CTXLINE, PATIENCE
from tests.support.trees import rules, write


@pytest_lsp.fixture(
    params=["visual-studio-code", "neovim"],
    config=ClientServerConfig(server_command=[CTXLINE, "serve"]),
)
async def client(request, lsp_client: pytest_lsp.LanguageClient, root):
    write(root, {"ctxline.toml": "budget = 200\n", "SOUL.md": "Be kind.\n", "RULES.md": rules(4)})
    write(root, {"MANIFESTO.md": "# Craft 🛠\n\n## Small steps\n\nShip a little each day.\n"})
    params = types.InitializeParams(
        capabilities=client_capabilities(request.param),
        workspace_folders=[types.WorkspaceFolder(root.as_uri(), "repo")],
        initialization_options={"userFiles": False},
    )
    result = await lsp_client.initialize_session(params)
    lsp_client.encoding = result.capabilities.position_encoding
    yield
    await lsp_client.shutdown_session()


async def diagnostics(client, path, codes):
    """Waits until the path has exactly these codes."""
    deadline = time.monotonic() + PATIENCE
    while [each.code for each in client.diagnostics.get(path.as_uri(), [None]) if each] != codes:
        assert time.monotonic() < deadline, client.diagnostics
        await asyncio.sleep(0.01)
    return client.diagnostics.get(path.as_uri())


async def hover(client, path, line):
    document = types.TextDocumentIdentifier(path.as_uri())
    result = await client.text_document_hover_async(
        types.HoverParams(document, types.Position(line, 0))
    )
    return result.contents.value


def open_file(client, path):
    document = types.TextDocumentItem(path.as_uri(), "markdown", 1, path.read_text())
    client.text_document_did_open(types.DidOpenTextDocumentParams(document))


def type_into(client, path, text, version=2):
    document = types.VersionedTextDocumentIdentifier(version, path.as_uri())
    change = types.TextDocumentContentChangeWholeDocument(text)
    client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))


async def test_a_change_on_disk_greys_another_file_and_the_hover_names_its_sections(client, root):
    assert "Dropped sections" not in await hover(client, root / "RULES.md", 0)
    write(root, {"RULES.md": rules(15)})

    warning, hint = await diagnostics(client, root / "MANIFESTO.md", ["dropped-part"] * 2)
    assert (warning.severity, warning.source) == (types.DiagnosticSeverity.Warning, "ctxline")
    assert "11 tokens over; RULES.md uses 190" in warning.message
    assert warning.related_information[0].location.uri == (root / "RULES.md").as_uri()
    assert (hint.severity, hint.tags) == (4, (types.DiagnosticTag.Unnecessary,))
    assert (hint.range.start.line, hint.range.end.line) == (0, 5)
    text = await hover(client, root / "RULES.md", 0)
    assert "**pushes out** text in [MANIFESTO.md]" in text
    assert f"[Small steps]({(root / 'MANIFESTO.md').as_uri()}#L3)" in text
    assert "Ship a little each day." in text

    write(root, {"RULES.md": rules(4)})
    await diagnostics(client, root / "MANIFESTO.md", [])


async def test_an_unsaved_change_counts_until_the_file_is_closed(client, root):
    open_file(client, root / "RULES.md")
    type_into(client, root / "RULES.md", rules(15))

    await diagnostics(client, root / "MANIFESTO.md", ["dropped-part"] * 2)
    text = await hover(client, root / "MANIFESTO.md", 4)
    assert "**The layered agent**: lost" in text
    assert "[Small steps]" in text.partition("Dropped sections")[2]
    assert (root / "RULES.md").read_text() == rules(4)

    document = types.TextDocumentIdentifier((root / "RULES.md").as_uri())
    client.text_document_did_close(types.DidCloseTextDocumentParams(document))
    await diagnostics(client, root / "MANIFESTO.md", [])


@pytest.mark.parametrize("line_break", ["\u2028", "\x0c"])
async def test_columns_are_in_the_negotiated_encoding(client, root, line_break):
    """Python would break a line at these characters. Editors do not."""
    before = f"é{line_break}🚲 see "
    write(root, {"AGENTS.md": f"\ufeff{before}@gone.md now\n"})

    (warning,) = await diagnostics(client, root / "AGENTS.md", ["broken-import"])
    units = len(before.encode()) if client.encoding == "utf-8" else len(before) + 1
    assert warning.range == types.Range(types.Position(0, units), types.Position(0, units + 8))
