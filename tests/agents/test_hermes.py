"""Hermes's findings and detection. What it sends is pinned by the conformance cases."""

import json

import pytest

from tests.agents.reports import report, warnings
from tests.conformance import product

RULE = "Keep this rule.\n"
OTHER = "Another rule.\n"
LATIN_1 = {"base64": "Y2Fm6Qo="}
# The repository is the home, so that its files are inside the workspace.
AT_HOME = {"HERMES_HOME": "{ROOT}/repo"}


def lines(count, tag="A"):
    return {"lines": count, "tag": tag}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({".hermes.md": RULE, "AGENTS.md": OTHER}, ("shadowed-file", "AGENTS.md", 1)),
        ({".hermes.md": "\n", "HERMES.md": RULE}, ("shadowed-file", "HERMES.md", 1)),
        ({".hermes.md": RULE, "a/.hermes.md": OTHER}, ("shadowed-file", ".hermes.md", 1)),
        ({"a/AGENTS.md": RULE, "a/.cursorrules": OTHER}, ("shadowed-file", "a/.cursorrules", 1)),
        (
            {"AGENTS.md": RULE, ".cursor/rules/a.mdc": OTHER},
            ("shadowed-file", ".cursor/rules/a.mdc", 1),
        ),
        ({"hermes.md": RULE}, ("unread-file", "hermes.md", 1)),
        ({"Agents.md": RULE}, ("unread-file", "Agents.md", 1)),
        ({"AGENTS.md": LATIN_1, "CLAUDE.md": RULE}, ("unreadable-file", "AGENTS.md", 1)),
        ({".hermes.md": {"symlink": "gone.md"}}, ("unreadable-file", ".hermes.md", 1)),
        ({".hermes.md": "---\na: 1\n---\r\nok\r\nhavoc"}, ("blocked-file", ".hermes.md", 5)),
        ({"a/b/CLAUDE.md": "\nCheck in with me"}, ("blocked-file", "a/b/CLAUDE.md", 2)),
        ({"a/agents.md": [("x" * 99 + "\n") * 81]}, ("truncated-file", "a/agents.md", 81)),
    ],
)
def test_a_loss_in_a_project_is_one_warning(files, expected):
    assert warnings("hermes", files) == [expected]


@pytest.mark.parametrize(
    "files",
    [
        {".hermes.md": "---\nnote: havoc\n---\n" + RULE},
        {"AGENTS.md": RULE, "CLAUDE.md": {"symlink": "AGENTS.md"}},
        {"AGENTS.md": RULE, "CLAUDE.md": "# For Claude\n\nSee @AGENTS.md\n"},
        {"agents.md": RULE, "SOUL.md": OTHER},
        {"AGENTS.md": "Edit the AGENTS.md, and see ~/.ssh/config.\n"},
        {"a/AGENTS.md": "x" * 8000, "docs/agents.md": [lines(900)]},
    ],
)
def test_a_healthy_project_is_silent(files):
    assert warnings("hermes", files) == []


def test_a_cursor_rule_inside_the_cut_is_dropped_whole():
    files = {f".cursor/rules/{tag}.mdc": [lines(30, tag)] for tag in "ABCD"}
    files["home/.hermes/config.yaml"] = "context_file_max_chars: 1500\n"
    assert [(code, path[-5]) for code, path, _ in warnings("hermes", files)] == [
        ("dropped-part", "C"),
        ("truncated-file", "B"),
        ("truncated-file", "D"),
    ]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"soul.md": RULE}, [("unread-file", "soul.md", 1)]),
        ({"MEMORY.md": RULE}, [("unread-file", "MEMORY.md", 1)]),
        ({"profiles/work/SOUL.md": "havoc"}, [("blocked-file", "profiles/work/SOUL.md", 1)]),
        (
            {"memories/MEMORY.md": LATIN_1, "memories/USER.md": RULE},
            [("unreadable-file", f"memories/{name}.md", 1) for name in ("MEMORY", "USER")],
        ),
        ({"memories/USER.md": "tea\n§\ntea\n§\n\n"}, []),
        ({"memories/USER.md": "havoc", "config.yaml": "memory: {user_profile_enabled: no}"}, []),
        ({"SOUL.md": RULE, "hermes-agent/AGENTS.md": [lines(900)]}, []),
    ],
)
def test_warnings_in_the_home(files, expected):
    assert warnings("hermes", files, AT_HOME) == expected


def test_each_blocked_memory_is_pointed_at_and_no_key_is_quoted():
    text = f"tea\n§\nSince May:\ntoken = '{'k' * 24}'\n§\njam\n§\nsee ~/.ssh\n"
    [found] = report("hermes", {"memories/MEMORY.md": text}, AT_HOME)
    assert (found["code"], found["start_line"], found["end_line"]) == ("blocked-file", 4, 8)
    assert "kkk" not in found["message"]


def test_what_is_switched_off_has_no_other_fault():
    files = {".hermes.md": "havoc", "AGENTS.md": RULE}
    assert warnings("hermes", files, {"HERMES_IGNORE_RULES": "1"}) == []


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("config.yaml", "a: 1\nb: hunter2: x\n", 2),
        ("config.yaml", "- hunter2\n", 1),
        ("config.yaml", "a: " + "[" * 20_000, 1),
        ("config.yaml", "a: 2026-13-45\n", 1),
        ("config.yaml", LATIN_1, 1),
        ("config.yaml", "a: 1\ncontext_file_max_chars: hunter2\n", 2),
        ("config.yaml", "model:\n  context_length: hunter2\n", 2),
        ("config.yaml", "model:\n  context_length: 32000\n", 2),
        ("config.yaml", "a: 1\nmemory: hunter2\n", 2),
        ("active_profile", "hunter2\n", 1),
    ],
    ids=range(10),
)
def test_a_bad_config_is_an_error_that_holds_none_of_its_values(name, text, line):
    [found] = report("hermes", {name: text}, AT_HOME)
    assert (found["code"], found["path"], found["start_line"]) == ("invalid-config", name, line)
    assert "hunter2" not in found["message"]


@pytest.mark.parametrize("cwd", ["home/.hermes", "home/.hermes/profiles/work"])
def test_a_home_is_detected_and_kept_from_other_agents(cwd):
    files = {f"{cwd}/SOUL.md": ["havoc\n", lines(2000)], f"{cwd}/AGENTS.md": [lines(2000, "B")]}
    done = product.run({"cwd": cwd, "files": files}, ["check", "--format", "json"])
    found = [each for each in json.loads(done.stdout)["findings"] if each["severity"] == "warning"]
    assert [(each["code"], each["agents"]) for each in found] == [("blocked-file", ["hermes"])]
