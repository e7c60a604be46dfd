from dataclasses import dataclass

import pytest
from pydantic_ai import Agent, ModelResponse, RunContext, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.test import TestModel as OfflineModel

from ctxline import AgentContext, AgentContextView, ContextPolicy, NotesFile
from ctxline.pydantic_ai import instructions, notes_toolset
from tests.support.trees import write


@dataclass
class Tenant:
    name: str


def scripted(*turns):
    """A model that makes each turn's calls, then answers. `seen` gets each request."""
    seen = []

    def reply(messages, _):
        seen.append(messages[-1])
        calls = turns[len(seen) - 1] if len(seen) <= len(turns) else []
        return ModelResponse([ToolCallPart(*call) for call in calls] or [TextPart("done")])

    return FunctionModel(reply), seen


async def test_instructions_are_budgeted_and_follow_the_files_within_a_run(root):
    write(root, {"SOUL.md": "Be kind.", "context/long.md": "word " * 100})
    model, seen = scripted([("edit_soul", {})])
    agent = Agent(model, deps_type=AgentContext, instructions=instructions(50))

    @agent.tool_plain
    def edit_soul() -> int:
        return (root / "SOUL.md").write_text("Be bold.")

    await agent.run("hi", deps=AgentContext.load(root))
    assert [request.instructions for request in seen] == ["## Soul\nBe kind.", "## Soul\nBe bold."]


async def test_the_model_writes_reads_and_deletes_notes_and_is_told_only_their_keys(root):
    write(root, {"SOUL.md": "Be kind."})
    NotesFile(root).set("old", "x")
    model, seen = scripted(
        [
            ("write_note", {"key": "lang", "value": "Chinese"}),
            ("read_note", {"key": "lang"}),
            ("delete_note", {"key": "old"}),
            ("read_note", {"key": "old"}),
        ]
    )
    agent = Agent(model, instructions=instructions(), toolsets=[notes_toolset()])
    await agent.run("hi", deps=AgentContext.load_workspace(root))
    results = [part.content for part in seen[1].parts]
    assert results == ["Saved.", "Chinese", "Deleted.", "There is no note 'old'."]
    assert seen[1].instructions.endswith('<notes count="1"><note key="lang" /></notes>')
    assert "Chinese" not in seen[1].instructions
    assert NotesFile(root).list_all() == [("lang", "Chinese")]


async def test_tools_and_subagents_reach_the_same_dependencies():
    context, acme, reached = AgentContext(), Tenant("acme"), []
    context.insert_dependency(acme)
    lead, helper = (Agent(OfflineModel(), deps_type=AgentContext) for _ in range(2))

    @helper.tool
    def tenant(run: RunContext[AgentContext]) -> str:
        reached.append(run.deps.dependency(Tenant))
        return reached[-1].name

    @lead.tool
    async def delegate(run: RunContext[AgentContext]) -> str:
        reached.append(run.deps.dependency(Tenant))
        return (await helper.run("who?", deps=run.deps.for_subagent("helper"))).output

    assert "acme" in (await lead.run("go", deps=context)).output
    assert [each is acme for each in reached] == [True, True]


async def test_the_role_filters_the_task_and_the_prompt_can_be_the_goal():
    context = AgentContext([("Refunds", "Pay back in a week."), ("Tyres", "Pump to five bar.")])
    task = AgentContextView(task_id="T", agent="a", attempt=1, work_dir="/w", project_root="/r")
    context.insert_dependency(task)
    model, seen = scripted()
    told = instructions(12, role=ContextPolicy(include=["work_dir"]), goal_from_prompt=True)
    await Agent(model, instructions=told).run(["My tyre is soft"], deps=context)
    assert seen[0].instructions == "work_dir: /w\n\n## Tyres\nPump to five bar."


async def test_a_run_without_a_context_says_what_is_missing():
    with pytest.raises(TypeError, match="deps=<an AgentContext>"):
        await Agent(OfflineModel(), instructions=instructions()).run("hi")
