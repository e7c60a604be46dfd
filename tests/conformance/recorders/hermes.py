"""Record what Hermes Agent sends to its model.

The model comes from flags and the environment, so a case's config.yaml is used untouched.
RUN_KIND=subagent or RUN_KIND=cron in a case's `env` records that kind of run instead
(RUN_WORKDIR is the job's working folder).
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import mock_model

KIND = os.environ.get("RUN_KIND")
CALL: tuple[str, dict[str, str]] | None = None
if KIND == "subagent":
    CALL = "delegate_task", {"goal": "child turn"}
elif len(sys.argv) > 1:
    CALL = "read_file", {"path": sys.argv[1]}


def is_turn(path: str, body: Any) -> bool:
    return path.endswith("/chat/completions") and bool(body.get("tools"))


def is_wanted(body: Any) -> bool:
    last = body["messages"][-1]
    if KIND == "subagent":
        return last["role"] == "user" and "child turn" in str(last["content"])
    return not CALL or last["role"] == "tool"


def answer(path: str, body: Any) -> mock_model.Reply:
    if not is_turn(path, body):
        return 404, "application/json", "{}"
    delta: dict[str, Any] = {"role": "assistant", "content": "done"}
    if CALL and body["messages"][-1]["content"] == "hello":
        function = {"name": CALL[0], "arguments": json.dumps(CALL[1])}
        delta = {"tool_calls": [{"index": 0, "id": "c1", "type": "function", "function": function}]}
    choice = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in delta else "stop"}
    if not body.get("stream"):
        return 200, "application/json", json.dumps({"choices": [choice | {"message": delta}]})
    chunk = json.dumps({"choices": [choice | {"delta": delta}]})
    return 200, "text/event-stream", f"data: {chunk}\n\ndata: [DONE]\n\n"


def main() -> int:
    url, requests = mock_model.serve(answer)
    model = {"CUSTOM_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": "dummy"}
    model |= {"HERMES_INFERENCE_PROVIDER": "custom", "HERMES_MODEL": "mock-model"}
    env = os.environ | model | {"PYTHONPATH": "/tool"}
    commands = [["chat", "-Q", "-q", "hello", "--provider", "custom", "-m", "mock-model"]]
    if KIND == "cron":  # jobs take these settings from the file, not the environment
        (Path.home() / ".hermes/.env").write_text("".join(f"{k}={v}\n" for k, v in model.items()))
        workdir = ["--workdir", os.environ["RUN_WORKDIR"]] if "RUN_WORKDIR" in os.environ else []
        create = ["cron", "create", "every 1h", "hello", "--name", "job", *workdir]
        commands = [create, ["cron", "run", "job"]]
    for command in commands:
        subprocess.run(["hermes", *command], env=env, stdout=sys.stderr, timeout=200)
    for path, body in requests:
        if is_turn(path, body) and is_wanted(body):
            return mock_model.report(body)
    print("no model request", file=sys.stderr)
    return mock_model.NO_REQUEST


if __name__ == "__main__":
    sys.exit(main())
