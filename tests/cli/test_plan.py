import json

import pytest

from ctxline.planning import PlanningView
from tests.support.trees import ctxline, rules, write

LEARNED = [
    {"content": "The invoice job is slow", "category": "failure", "confidence": "confirmed"},
    {"content": "Prefers tabs"},
    {"content": "An invoice rumour that has expired", "created": 1},
    {"content": "Invoices go out at night", "created": 4102444800},
]


@pytest.fixture(autouse=True)
def files(root):
    write(
        root,
        {
            "AGENTS.md": "# Shop\n\n## Colours\n\nBlue.\n\n## Invoices\n\nRound \x1b[1m down.\n",
            "MEMORY.jsonl": "\n".join(map(json.dumps, LEARNED)),
            "context/tax.md": "Every invoice shows VAT.",
            "context/bikes.md": "Two wheels.",
        },
    )


def plan(root, *flags):
    done = ctxline(root, "plan", "--goal", "fix the invoice", "--format", "json", *flags)
    assert done.returncode == 0
    return PlanningView.from_json(done.stdout), done.stdout


def test_sections_learned_entries_and_context_become_the_view(root):
    view, _ = plan(root)
    assert [(each.id, each.label) for each in view.elements] == [
        ("AGENTS.md:9-9", "Shop › Invoices")
    ]
    assert [(each.id, each.kind, each.created_at) for each in view.memories] == [
        (1, "failure", None),
        (4, "note", "2100-01-01T00:00:00+00:00"),
    ]
    assert [(each.source, each.content) for each in view.knowledge] == [
        ("context/tax.md:1-1", "Every invoice shows VAT.")
    ]
    assert list(view.omitted_counts.model_dump().values()) == [1, 1, 1, 0, 0]
    assert [each.source for each in view.evidence] == ["memory", "memory", "knowledge"]


def test_the_budget_bounds_what_is_printed(root):
    view, printed = plan(root, "--budget", "260")
    assert len(printed.rstrip()) <= 4 * 260 < len(plan(root)[1])
    assert view.elements


def test_findings_become_blockers_and_anomalies_that_no_budget_cuts(root):
    write(root, {"AGENTS.md": "@gone.md", "CLAUDE.md": "Hidden.", "ctxline.toml": "budgte = 1"})
    view, _ = plan(root, "--budget", "0")
    assert [each.kind for each in view.blockers] == ["invalid-config", "broken-import"]
    assert [each.kind for each in view.anomalies] == ["shadowed-file", "dropped-part"]
    assert view.blockers[1].description.startswith("AGENTS.md: ")


def test_the_text_form_cannot_steer_a_terminal(root):
    text = ctxline(root, "plan", "--goal", "invoice \x1b").stdout
    assert "AGENTS.md:9-9  Shop › Invoices\n    Round \\x1b[1m down.\n" in text
    assert "\x1b" not in text


@pytest.mark.parametrize("flags", [[], ["--goal", ""]])
def test_a_goal_is_required(root, flags):
    done = ctxline(root, "plan", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert "--goal" in done.stderr


def test_render_keeps_the_section_that_dropping_by_tier_would_lose(root):
    write(root, {"RULES.md": rules(6)})
    by_tier = ctxline(root, "render", "--agent", "layered", "--budget", "100").stdout
    by_goal = ctxline(root, "render", "--goal", "VAT", "--budget", "100").stdout
    assert ("VAT" in by_tier, "VAT" in by_goal) == (False, True)
    whole = ctxline(root, "render", "--agent", "layered").stdout
    assert ctxline(root, "render", "--goal", "VAT").stdout == whole
