"""Inlay hints and document links, asked of the real server."""

import pytest

from tests.support import trees


def hints(client, path, first=0, last=9999):
    span = {"start": {"line": first, "character": 0}, "end": {"line": last, "character": 0}}
    params = {"textDocument": {"uri": path.as_uri()}, "range": span}
    found = client.request("textDocument/inlayHint", params)["result"]
    return [
        (each["position"]["line"], each["position"]["character"], each["label"]) for each in found
    ]


def test_a_heading_costs_its_whole_subtree_in_the_agents_unit(serve, root):
    trees.write(root, {"AGENTS.md": "Intro\n# A\n## é\ntext\n```\n# no\n```\n# B\n", "x.md": "# X"})
    client, path = serve(root), root / "AGENTS.md"
    assert hints(client, path) == [(1, 3, "28 bytes"), (2, 4, "24 bytes"), (7, 3, "4 bytes")]
    assert hints(client, path, 3, 7) == [(7, 3, "4 bytes")]
    assert hints(client, root / "x.md") == []


@pytest.mark.parametrize(("encoding", "column"), [("utf-16", 3), ("utf-8", 5), ("utf-32", 2)])
def test_the_cut_marker_follows_an_edit_in_another_file(serve, root, encoding, column):
    trees.write(root, {"AGENTS.md": "x" * (32_768 - 5), "api/AGENTS.md": "🚲 lost\n"})
    refreshes = {"inlayHint": {"refreshSupport": True}}
    capabilities = {"general": {"positionEncodings": [encoding]}, "workspace": refreshes}
    client = serve(root, capabilities=capabilities)
    assert hints(client, root / "api/AGENTS.md") == [(0, column, "✂ Codex cuts here")]

    client.open(root / "AGENTS.md")
    client.change(root / "AGENTS.md", "Short.")
    client.wait_until(
        lambda: "workspace/inlayHint/refresh" in [each["method"] for each in client.notifications]
    )
    assert hints(client, root / "api/AGENTS.md") == []


def test_imports_that_load_are_links(serve, root):
    text = "🚲 @docs/a.md\n`@docs/a.md` @gone.md @alice\n"
    trees.write(root, {"CLAUDE.md": text, "docs/a.md": "A"})
    params = {"textDocument": {"uri": (root / "CLAUDE.md").as_uri()}}
    span = {"start": {"line": 0, "character": 3}, "end": {"line": 0, "character": 13}}
    assert serve(root).request("textDocument/documentLink", params)["result"] == [
        {"range": span, "target": (root / "docs/a.md").as_uri()}
    ]
