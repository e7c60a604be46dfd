"""`check --since`: only new losses fail."""

import pytest

from tests.support.trees import commit, ctxline, environment, findings, git, rules, warnings, write

ROOT, API = rules(400), rules(300, "api")


@pytest.fixture
def lossy(root):
    """Codex, started in api/, already loses lines 256-300."""
    commit(write(root, {"AGENTS.md": ROOT, "api/AGENTS.md": API}))
    return root


def new(root, *arguments):
    return warnings(root, "--since", "HEAD", *arguments)


def test_old_losses_pass(lossy):
    assert warnings(lossy) == [("truncated-file", "api/AGENTS.md", 256, 300)]
    assert ctxline(lossy, "check", "--since", "HEAD").returncode == 0


def test_it_blames_the_edit_that_pushes_text_out(lossy):
    write(lossy, {"AGENTS.md": rules(12, "new") + ROOT})
    (finding,) = findings(lossy, "--since", "HEAD")
    assert (finding["start_line"], finding["end_line"]) == (244, 255)
    assert (
        "the 12 lines added to AGENTS.md push lines 244-255 of api/AGENTS.md out for Codex"
    ) in finding["message"]
    assert git(lossy, "status", "--porcelain").stdout == b" M AGENTS.md\n"


def test_new_text_that_is_lost_fails(lossy):
    write(lossy, {"api/AGENTS.md": API + "One more.\n\nAnd another.\n"})
    assert new(lossy) == [("truncated-file", "api/AGENTS.md", 301, 303)]


def test_a_new_copy_of_a_line_does_not_blame_the_old_ones(root):
    block = "```\ncode {}\n```\n"
    commit(write(root, {"AGENTS.md": block.format(0) + rules(700) + block.format(1) + "End.\n"}))
    write(root, {"AGENTS.md": (root / "AGENTS.md").read_text() + block.format(2)})
    assert new(root) == [("truncated-file", "AGENTS.md", 708, 710)]


def test_lost_lines_that_merely_moved_are_not_new(lossy):
    lines = API.splitlines(keepends=True)
    write(lossy, {"api/AGENTS.md": "".join(lines[:270] + lines[:289:-1] + ["\n"])})
    write(lossy, {"api/v2/AGENTS.md": "".join(lines[270:290])})
    assert new(lossy) == []
    (lossy / "api").rename(lossy / "service")
    assert new(lossy) == []


def test_a_lower_limit_is_blamed(lossy):
    write(lossy, {".codex/config.toml": "project_doc_max_bytes = 30000\n"})
    (finding,) = findings(lossy, "--since", "HEAD")
    assert "lowering the limit from 32,768 to 30,000 pushes lines 201-255" in finding["message"]


def test_a_newly_hidden_file_and_a_newly_broken_import(root):
    commit(write(root, {"AGENTS.md": "Team.\n", "CLAUDE.md": "@AGENTS.md\n@old.md\n"}))
    write(root, {"AGENTS.override.md": "", "CLAUDE.md": "@new.md\n\n@old.md\n"})
    assert new(root) == [("shadowed-file", "AGENTS.md", 1, 1)] * 2 + [
        ("broken-import", "CLAUDE.md", 1, 1)
    ]


def test_an_ignored_file_is_not_blamed_on_the_change(root):
    commit(
        write(
            root, {".gitignore": "*.override.md\n", "AGENTS.md": "A.\n", "AGENTS.override.md": ""}
        )
    )
    assert warnings(root)
    assert new(root) == []


def test_line_ends_that_git_converts_move_no_cut(lossy):
    git(lossy, "config", "core.autocrlf", "true")
    write(lossy, {"AGENTS.md": None, "api/AGENTS.md": None})
    git(lossy, "checkout", "--", ".")
    assert warnings(lossy)[0][2] < 256
    assert new(lossy) == []


def test_a_workspace_below_the_top_of_the_repository(root):
    commit(write(root, {"bot/ctxline.toml": "budget = 100\n", "bot/RULES.md": rules(2)}))
    write(root, {"bot/RULES.md": rules(20)})
    assert new(root, "bot") == [("dropped-part", "RULES.md", 1, 20)]


def refusal(root, ref, **options):
    done = ctxline(root, "check", f"--since={ref}", "--fix", **options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert not (root / ".codex").exists()
    return done.stderr


def test_what_git_cannot_answer_gets_one_line(lossy):
    assert 'no commit "nope"' in refusal(lossy, "nope")
    assert "no commit" in refusal(lossy, "--output=x")
    assert "needs git" in refusal(lossy, "HEAD", env=environment(lossy) | {"PATH": "/nowhere"})
    assert "not in a repository" in refusal(write(lossy.parent / "plain", {"a": ""}), "HEAD")
    commit(lossy)
    git(lossy.parent, "clone", "--depth", 1, lossy.as_uri(), "shallow")
    assert "shallow clone" in refusal(lossy.parent / "shallow", "HEAD~1")


def test_nothing_that_the_repository_configures_is_run(lossy):
    git(lossy, "config", "core.fsmonitor", "touch ran; false")
    assert new(lossy) == []
    assert not (lossy / "ran").exists()


def test_a_copy_of_a_lost_line_is_new(lossy):
    write(lossy, {"web/AGENTS.md": API})
    (finding,) = findings(lossy, "--since", "HEAD")
    assert "Codex never gets the new lines 256-300 of web/AGENTS.md" in finding["message"]


def test_a_file_that_one_agent_stops_getting_fails_though_another_reads_it(root):
    commit(write(root, {"AGENTS.md": "Team.\n", "CLAUDE.md": "@AGENTS.md\n\nMine.\n"}))
    write(root, {"CLAUDE.md": "Mine.\n"})
    assert warnings(root) == []
    assert new(root) == [("shadowed-file", "AGENTS.md", 1, 1)]
    commit(root)
    write(root, {"AGENTS.md": "Team.\nMore.\n"})
    assert new(root) == []
