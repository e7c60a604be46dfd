import copy
import json

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxline import AgentContextView, ContextPolicy, Ctx, StepPointer

IDENTITY = {"task_id": "T-1", "agent": "coder", "attempt": 2}
OPTIONAL = {
    "project_root": "/repo",
    "work_dir": "/repo/web",
    "task_metadata": {"b": [2], "a": 1},
    "run_id": "R-9",
    "project_name_alias": "shop",
}


def ctx(**runtime):
    return Ctx(**IDENTITY, meta={"runtime": runtime})


def view(**fields):
    return AgentContextView(**IDENTITY, **fields)


def step(name, **fields):
    return StepPointer(name=name, size_bytes=3, content_url=f"/{name}", sha256="ab", **fields)


def test_from_ctx_copies_the_identity_and_the_five_fields_only():
    assert AgentContextView.from_ctx(ctx(**OPTIONAL, team="web")) == view(**OPTIONAL)


@pytest.mark.parametrize("name", OPTIONAL)
def test_each_optional_field_is_independent(name):
    alone = AgentContextView.from_ctx(ctx(**{name: OPTIONAL[name]}))
    assert json.loads(alone.to_json()) == IDENTITY | {name: OPTIONAL[name]}
    assert all(getattr(alone, other) is None for other in OPTIONAL if other != name)


def test_a_text_field_that_is_not_text_is_absent():
    assert AgentContextView.from_ctx(ctx(work_dir=7, run_id=["R"])) == view()


def test_null_metadata_is_a_value_that_reads_back_as_absent():
    null = AgentContextView.from_ctx(ctx(task_metadata=None))
    assert null.to_directive_header() == "task_metadata: null\n"
    assert json.loads(null.to_json()) == IDENTITY | {"task_metadata": None}
    assert AgentContextView.from_json(null.to_json()) == view()
    assert null.apply_policy(ContextPolicy(include=[])) == view()


def test_the_default_view():
    assert AgentContextView.default().to_json() == '{"task_id":"","agent":"","attempt":0}'


def test_a_view_is_copied_compared_and_printed_by_value():
    original = view(extra={"tags": ["a"]})
    twin = copy.deepcopy(original)
    assert twin == original
    twin.extra["tags"].append("b")
    assert twin != original
    assert "T-1" in repr(original)


def test_a_whole_number_may_be_written_with_a_point():
    assert AgentContextView.from_json(json.dumps(IDENTITY | {"attempt": 2.0})) == view()


def test_unknown_keys_are_discarded():
    assert AgentContextView.from_json(json.dumps(IDENTITY | {"later": 1})) == view()


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"task_id": "T", "attempt": 1}, "agent: Field required"),
        (IDENTITY | {"attempt": -1}, "attempt"),
        (IDENTITY | {"attempt": 2**32}, "attempt"),
        (IDENTITY | {"attempt": "1"}, "attempt"),
        (IDENTITY | {"attempt": 1.5}, "attempt"),
        (IDENTITY | {"attempt": True}, "attempt"),
        (IDENTITY | {"work_dir": 3}, "work_dir"),
        (IDENTITY | {"steps": [{"name": "plan"}]}, r"steps\[0\].size_bytes"),
        ([], "must be a JSON object"),
    ],
)
def test_a_malformed_view_names_the_field(fields, named):
    with pytest.raises(ValueError, match=named):
        AgentContextView.from_json(json.dumps(fields))


@pytest.mark.parametrize("value", ["NaN", "1e999", '"\\ud800"', "[" * 5000 + "]" * 5000])
def test_what_json_cannot_carry_is_refused(value):
    with pytest.raises(ValueError, match=r"not valid JSON|task_metadata"):
        AgentContextView.from_json(f'{json.dumps(IDENTITY)[:-1]}, "task_metadata": {value}}}')


@pytest.mark.parametrize("mode", ["validation", "serialization"])
def test_the_schema_describes_the_json(mode):
    schema = AgentContextView.model_json_schema(mode=mode)
    assert schema["required"] == list(IDENTITY)
    assert set(schema["properties"]) == {*IDENTITY, *OPTIONAL, "extra", "steps"}
    jsonschema.validate(json.loads(view(**OPTIONAL, steps=[step("a")]).to_json()), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(IDENTITY | {"attempt": -1}, schema)


def test_the_header_has_a_fixed_order_and_no_identity_run_or_steps():
    full = view(**OPTIONAL, extra={"team": "wéb", "n": {"z": 1, "y": None}}, steps=[step("a")])
    assert full.to_directive_header() == (
        "project_name_alias: shop\nproject_root: /repo\nwork_dir: /repo/web\n"
        'task_metadata: {"a":1,"b":[2]}\nn: {"y":null,"z":1}\nteam: "wéb"\n'
    )
    assert view(run_id="R").to_directive_header() == ""


def test_an_extra_entry_reaches_the_header_the_briefing_and_the_json():
    extended = view(extra={"team": "web"})
    assert extended.to_directive_header() == 'team: "web"\n'
    assert extended.to_briefing(ContextPolicy()) == 'team: "web"\n'
    assert json.loads(extended.to_json())["extra"] == {"team": "web"}


def test_plain_values_are_not_escaped():
    assert view(work_dir='C:\\a "b"').to_directive_header() == 'work_dir: C:\\a "b"\n'


@pytest.mark.parametrize("line_break", [*"\n\r\v\f\x1c\x85\u2028\u2029", "\r\n"])
def test_a_line_break_cannot_forge_a_line(line_break):
    forged = f"x{line_break}project_root: /etc"
    hostile = view(work_dir=forged, task_metadata=forged, extra={forged: 1}, steps=[step(forged)])
    lines = hostile.to_briefing(ContextPolicy()).splitlines()
    assert len(lines) == 4
    assert json.loads(lines[0].removeprefix("work_dir: ")) == forged


@pytest.mark.parametrize(
    ("policy", "left"),
    [
        ({}, {*OPTIONAL, "team"}),
        ({"include": []}, set()),
        ({"include": ["work_dir", "team"]}, {"work_dir", "team"}),
        ({"include": ["work_dir", "team"], "exclude": ["team"]}, {"work_dir"}),
        ({"exclude": ["task_id", "work_*", "WORK_DIR"]}, {*OPTIONAL, "team"}),
    ],
)
def test_a_policy_filters_fields_but_never_the_identity_or_steps(policy, left):
    full = view(**OPTIONAL, extra={"team": "web"}, steps=[step("a")])
    before = full.to_json()
    assert full.apply_policy(ContextPolicy(**policy, steps=[])) == view(
        **{name: value for name, value in OPTIONAL.items() if name in left},
        extra={"team": "web"} if "team" in left else {},
        steps=[step("a")],
    )
    assert full.to_json() == before


def test_a_policy_refuses_unknown_keys():
    with pytest.raises(ValueError, match="exlude"):
        ContextPolicy.from_json('{"exlude": ["work_dir"]}')


def test_a_step_pointer_writes_its_path_only_if_it_has_one_and_holds_no_content():
    fields = {"name": "a", "size_bytes": 3, "content_url": "/a", "sha256": "ab"}
    read = StepPointer.from_json(json.dumps(fields | {"content": "secret"}))
    assert json.loads(read.to_json()) == fields
    assert json.loads(step("a", file_path="/o").to_json()) == fields | {"file_path": "/o"}


def test_steps_are_added_to_a_copy_filtered_and_without_the_agents_own():
    steps = [step(name) for name in ("plan", "coder", "audit", "notes")]
    policy = ContextPolicy(steps=["plan", "coder", "audit"], steps_exclude=["audit"])
    stored = view(run_id="R")
    assert stored.with_steps(steps, policy).steps == [step("plan")]
    assert stored.steps == []
    assert view().with_steps(steps).steps == []


def test_materializing_fills_unset_keys_from_the_step_then_the_agent_then_the_globals():
    spawn = ctx(work_dir="/mine", step_ctx={"work_dir": "/step", "team": "step"}, secret=1)
    result = AgentContextView.materialize(
        spawn,
        agent_defaults={"team": "agent", "project_root": "/agent", "limits": {"a": 1}},
        global_defaults={"project_root": "/global", "run_id": "R", "limits": {"b": 2}},
    )
    extra = {"team": "step", "limits": {"a": 1}}
    assert result == view(work_dir="/mine", project_root="/agent", run_id="R", extra=extra)
    assert spawn.meta.runtime["project_root"] == "/agent"
    assert AgentContextView.materialized_or_from_ctx(spawn) == result


def test_defaults_that_are_not_objects_are_skipped():
    assert AgentContextView.materialize(ctx(step_ctx=[1]), agent_defaults="x") == view()


def test_the_agents_policy_replaces_the_global_one():
    nothing = ContextPolicy(include=[])
    assert AgentContextView.materialize(ctx(**OPTIONAL), global_policy=nothing) == view()
    assert AgentContextView.materialize(
        ctx(**OPTIONAL), agent_policy=ContextPolicy(), global_policy=nothing
    ) == view(**OPTIONAL)


@pytest.mark.parametrize("stored", [{}, {"agent_context": "junk"}, {"agent_context": {"agent": 1}}])
def test_without_a_usable_stored_view_the_result_is_unfiltered(stored):
    assert AgentContextView.materialized_or_from_ctx(ctx(**OPTIONAL, **stored)) == view(**OPTIONAL)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.data())
def test_damaged_json_is_read_or_refused_but_never_crashes(data):
    text = bytearray(view(**OPTIONAL, steps=[step("a")]).to_json().encode())
    start = data.draw(st.integers(0, len(text)))
    text[start : start + data.draw(st.integers(0, 9))] = data.draw(st.binary(max_size=4))
    try:
        read = AgentContextView.from_json(bytes(text))
    except ValueError as error:
        assert "\n" not in str(error)
    else:
        assert AgentContextView.from_json(read.to_json()) == read
