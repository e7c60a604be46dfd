import json
import random

import pytest

from ctxline.planning import (
    AdapterActionRef,
    AdapterFactRef,
    AnomalyRef,
    Blocker,
    CapabilityRef,
    EventRef,
    KnowledgeRef,
    MemoryRef,
    PlanningBudget,
    PlanningElement,
    PlanningElementState,
    PlanningScreen,
    PlanningState,
    PlanningView,
    RunProgress,
    build_planning_view,
)

CATEGORIES = ("elements", "memories", "knowledge", "adapter_facts", "recent_events")
FLAGS = {"focused": False, "selected": False, "enabled": True, "checked": False, "expanded": False}
LIMITS = {"max_tokens": 8000, "max_elements": 80, "max_memories": 8, "max_adapter_facts": 12}
REQUIRED = {
    "goal": "pay",
    "budget": LIMITS,
    "screen": {"active_app": "Shop"},
    "elements": [{"id": "1", "element_type": "button", "state": FLAGS}],
    "omitted_counts": dict.fromkeys(CATEGORIES, 0),
}


def button(label, key=None, value=None):
    state = PlanningElementState.default()
    return PlanningElement(
        id=key or label, element_type="button", label=label, value=value, state=state
    )


def plan(goal, limits=None, **state):
    state = PlanningState(screen=PlanningScreen(active_app="Shop"), **state)
    return build_planning_view(goal, state, PlanningBudget.default(**limits or {}))


def ids(items):
    return [item.id for item in items]


def test_the_smallest_view_gets_its_defaults_and_leaves_out_what_is_absent():
    view = PlanningView.from_json(json.dumps(REQUIRED | {"unknown": 1}))
    assert json.loads(view.to_json()) == REQUIRED | {
        "budget": LIMITS | {"max_knowledge": 8, "max_recent_events": 10},
        "screen": {"active_app": "Shop", "window": ""},
        "elements": [REQUIRED["elements"][0] | {"clickable": False, "settable": False}],
        "run_progress": {"steps_used": 0, "max_steps": 0},
        **{name: [] for name in ("adapter_facts", "capabilities", "memories", "knowledge")},
        **{name: [] for name in ("recent_events", "blockers", "anomalies", "evidence")},
    }
    assert view.budget == PlanningBudget.default()
    assert view.model_copy(deep=True) == view
    assert "Shop" in repr(view)


ACTION_FLAGS = {"mutates_state": False, "requires_verification": False, "returns_data": False}
SHAPES = [
    # The field, its items' required keys, those always written, and those left out when unset.
    ("adapter_facts", {"adapter": "a", "kind": "k", "payload": None}, {}, {"id": "f"}),
    (
        "adapter_actions",
        {"adapter": "a", "action": "go"},
        ACTION_FLAGS,
        {"params_schema": {"to": "string"}, "description": "d"},
    ),
    ("capabilities", {"id": "cdp_bound"}, {}, {"detail": "d"}),
    ("memories", {"id": -1, "kind": "k", "summary": "s", "content": [1]}, {}, {"created_at": "t"}),
    ("knowledge", {"id": 1, "source": "s", "content": "c"}, {}, {"tags": ["t"]}),
    ("recent_events", {"id": "e", "kind": "k", "summary": "s"}, {}, {"at": "t"}),
    ("blockers", {"kind": "k", "description": "d"}, {}, {"element_id": "1"}),
    ("anomalies", {"kind": "k", "description": "d"}, {}, {}),
    ("evidence", {"source": "s", "id": "1", "summary": "s"}, {}, {}),
    (
        "elements",
        REQUIRED["elements"][0],
        {"clickable": False, "settable": False},
        {"label": "l", "value": "v", "select_options": "a|b"},
    ),
]


@pytest.mark.parametrize(("field", "required", "written", "optional"), SHAPES)
def test_the_shape_of_each_list(field, required, written, optional):
    def through(item):
        view = PlanningView.from_json(json.dumps(REQUIRED | {field: [item]}))
        return json.loads(view.to_json())[field][0]

    assert through(required) == required | written
    assert through(required | optional) == required | written | optional
    for key in required:
        with pytest.raises(ValueError, match=rf"{field}\[0\]\.{key}: Field required"):
            through({other: value for other, value in required.items() if other != key})


@pytest.mark.parametrize(
    ("field", "keys"),
    [
        ("budget", LIMITS),
        ("screen", ["active_app"]),
        ("omitted_counts", CATEGORIES),
        ("run_progress", ["steps_used", "max_steps"]),
    ],
)
def test_required_keys_of_the_single_records(field, keys):
    with pytest.raises(ValueError) as error:
        PlanningView.from_json(json.dumps(REQUIRED | {field: {}}))
    assert str(error.value) == "; ".join(f"{field}.{key}: Field required" for key in keys)


def test_required_keys_of_the_view_and_of_a_state():
    with pytest.raises(ValueError) as error:
        PlanningView.from_json("{}")
    assert str(error.value) == "; ".join(f"{key}: Field required" for key in REQUIRED)
    assert all(field.is_required() for field in PlanningElementState.model_fields.values())


def test_optional_texts_are_written_when_present():
    texts = {"selection_rationale": "why", "adapter_actions_prompt": "do"}
    screen = {"screen": {"active_app": "a", "window": "w", "summary": "s", "url": "u"}}
    written = json.loads(PlanningView.from_json(json.dumps(REQUIRED | texts | screen)).to_json())
    assert written.items() >= (texts | screen).items()


def test_steps_remaining_is_never_negative():
    assert RunProgress(steps_used=3, max_steps=10).steps_remaining() == 7
    assert RunProgress(steps_used=11, max_steps=10).steps_remaining() == 0


def test_the_quoted_button_wins():
    view = plan(
        'press "Pay now"', {"max_elements": 1}, elements=[button("Cancel"), button("Pay now")]
    )
    assert ids(view.elements) == ["Pay now"]
    assert view.omitted_counts.elements == 1
    assert view.selection_rationale.startswith("Kept 1 of 2 elements")


def test_ties_keep_their_order_and_hidden_or_unrelated_elements_are_omitted():
    elements = [button("pay", "b"), button("help"), button("pay", "hidden"), button("pay", "a")]
    view = plan("pay", elements=elements, hidden_elements={"hidden"})
    assert (ids(view.elements), view.omitted_counts.elements) == (["b", "a"], 2)


def test_the_page_text_is_added_if_there_is_room():
    elements = [button("text", "page-text"), button("pay")]
    assert ids(plan("pay", elements=elements).elements) == ["pay", "page-text"]
    assert ids(plan("pay", {"max_elements": 1}, elements=elements).elements) == ["pay"]


def test_events_go_by_priority_then_newest_whatever_the_goal():
    times = {"undated": None, "old": "2024-01-01T12:00:00+09:00", "new": "2024-01-01T04:00:00Z"}
    events = [EventRef(id=key, kind="k", summary="s", at=at) for key, at in times.items()]
    events.append(EventRef(id="urgent", kind="k", summary="s", at="2020-01-01"))
    view = plan("pay", recent_events=events, event_priorities={"urgent": 1})
    assert ids(view.recent_events) == ["urgent", "new", "old", "undated"]


def test_evidence_follows_the_kept_records_in_order():
    view = plan(
        "pay",
        adapter_facts=[
            AdapterFactRef(adapter="a", kind="k", payload={"x": 1}),
            AdapterFactRef(id="f", adapter="a", kind="k", payload="p"),
        ],
        recent_events=[EventRef(id="e", kind="k", summary="opened")],
        knowledge=[KnowledgeRef(id=2, source="s", content="pay  " + "é" * 50)],
        memories=[
            MemoryRef(id=1, kind="prior", summary="card", content={"note": ["pay by card"]}),
            MemoryRef(id=9, kind="prior", summary="unrelated", content={"pay": None}),
        ],
    )
    assert [(item.source, item.id, item.summary) for item in view.evidence] == [
        ("memory", "1", "card"),
        ("knowledge", "2", "pay  " + "é" * 37 + "…"),
        ("observation", "e", "opened"),
        ("adapter_fact", "a:k:de04b8986cdd3a60", '{"x":1}'),
        ("adapter_fact", "f", '"p"'),
    ]


def test_actions_are_sorted_and_also_given_as_prompt_text():
    send = AdapterActionRef(
        adapter="mail", action="send", params_schema={"to": "string"}, description="Sends\n it."
    )
    long = AdapterActionRef(adapter="mail", action="list", description="x" * 241)
    view = plan("pay", adapter_actions=[send, long, AdapterActionRef(adapter="cal", action="z")])
    assert [action.action for action in view.adapter_actions] == ["z", "list", "send"]
    assert view.adapter_actions_prompt.splitlines() == [
        '  {"type":"custom","adapter":"cal","action":"z","params":{}}',
        '  {"type":"custom","adapter":"mail","action":"list","params":{}}',
        f"    — {'x' * 240}…",
        '  {"type":"custom","adapter":"mail","action":"send","params":{"to":"string"}}',
        "    — Sends it.",
    ]
    assert plan("pay").adapter_actions_prompt is None


def test_dialogs_sign_ins_and_stale_state_become_blockers():
    anomalies = [AnomalyRef(kind=kind, description="d") for kind in ("dialog", "auth_prompt", "x")]
    view = plan("pay", anomalies=anomalies, freshness="hard_stale")
    kinds = [blocker.kind for blocker in view.blockers]
    assert kinds == ["modal_dialog", "auth_required", "stale_perception"]
    assert view.anomalies == anomalies
    soft = plan("pay", freshness="soft_stale")
    assert ([item.kind for item in soft.anomalies], soft.blockers) == (
        ["perception_soft_stale"],
        [],
    )


def test_what_is_never_cut_survives_a_budget_of_nothing():
    fixed = {
        "blockers": [Blocker(kind="consent_wall", description="Accept first")],
        "anomalies": [AnomalyRef(kind="stale_state", description="d")],
        "capabilities": [CapabilityRef(id="native_input")],
        "adapter_actions": [AdapterActionRef(adapter="a", action="b")],
        "run_progress": RunProgress(steps_used=1, max_steps=2),
    }
    view = plan("pay", {"max_tokens": 0}, elements=[button("pay")], **fixed)
    assert view.elements == []
    assert {name: getattr(view, name) for name in fixed} == fixed


def test_an_item_too_large_for_any_view_does_not_take_the_rest_with_it():
    elements = [button("pay", "huge", "pay " * 9000), button("help", "small", "pay")]
    assert ids(plan("pay", elements=elements).elements) == ["small"]


@pytest.mark.parametrize("seed", range(30))
def test_caps_and_tokens_hold_and_the_counts_are_true(seed):
    rng = random.Random(seed)

    def text():
        return " ".join(rng.choices(["pay", "card", "blue", "menu"], k=rng.randint(1, 9)))

    def some(make):
        return [make(index) for index in range(rng.choice([0, 3, 100]))]

    state = {
        "elements": some(lambda i: button(text(), str(i))),
        "memories": some(lambda i: MemoryRef(id=i, kind="prior", summary=text(), content=None)),
        "knowledge": some(lambda i: KnowledgeRef(id=i, source="s", content=text())),
        "adapter_facts": some(lambda i: AdapterFactRef(adapter="a", kind="k", payload=i)),
        "recent_events": some(lambda i: EventRef(id=str(i), kind="k", summary=text())),
    }
    caps = {f"max_{name}": rng.choice([0, 2, 20]) for name in CATEGORIES}
    max_tokens = rng.randint(450, 2000)
    view = plan("pay by card", caps | {"max_tokens": max_tokens}, **state)
    roomy = plan("pay by card", caps | {"max_tokens": 10**6}, **state)
    assert len(view.to_json()) <= 4 * max_tokens
    assert view == plan("pay by card", caps | {"max_tokens": max_tokens}, **state)
    for name in CATEGORIES:
        kept = getattr(view, name)
        assert len(getattr(roomy, name)) <= caps[f"max_{name}"]
        assert kept == getattr(roomy, name)[: len(kept)]
        assert getattr(view.omitted_counts, name) == len(state[name]) - len(kept)
    assert roomy.adapter_facts == state["adapter_facts"][: caps["max_adapter_facts"]]


def test_an_empty_goal_and_an_unknown_limit_are_refused():
    with pytest.raises(ValueError, match="goal is empty"):
        plan(" ")
    with pytest.raises(TypeError, match="max_token:"):
        PlanningBudget.default(max_token=1)
