"""Record what OpenClaw sends to its model. The case's `cwd` is the agent's workspace.


Every openclaw.json in the tree is wrapped (by `$include`) in one that adds the mock model,
so OpenClaw itself decides which of them counts. RUN_SESSION_KEY in a case's `env` records
another kind of session, such as agent:main:subagent:x or agent:main:cron:x.
RUN_AGENT picks the agent, and RUN_WINDOW sets the model's context window.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import mock_model


def answer(path: str, body: Any) -> mock_model.Reply:
    delta: dict[str, Any] = {"role": "assistant", "content": "done"}
    if len(sys.argv) > 1 and all(m["role"] != "tool" for m in body["messages"]):
        function = {"name": "read", "arguments": json.dumps({"path": sys.argv[1]})}
        delta = {"tool_calls": [{"index": 0, "id": "c1", "type": "function", "function": function}]}
    reason = "tool_calls" if "tool_calls" in delta else "stop"
    chunk = json.dumps({"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})
    return 200, "text/event-stream", f"data: {chunk}\n\ndata: [DONE]\n\n"


def configure(path: Path, url: str) -> None:
    model = {
        "id": "model",
        "name": "model",
        "contextWindow": int(os.environ.get("RUN_WINDOW", 200_000)),
    }
    provider = {
        "baseUrl": f"{url}/v1",
        "apiKey": "dummy",
        "api": "openai-completions",
        "models": [model],
    }
    defaults: dict[str, Any] = {"model": {"primary": "mock/model"}}
    config: dict[str, Any] = {
        "models": {"providers": {"mock": provider}},
        "agents": {"defaults": defaults},
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or "workspace" not in path.read_text():
        defaults["workspace"] = os.getcwd()
    if path.exists():
        config["$include"] = f"./{path.rename(path.with_suffix('.case.json5')).name}"
    path.write_text(json.dumps(config))


def main() -> int:
    url, requests = mock_model.serve(answer)
    for path in {*Path("/case").rglob("openclaw.json"), Path.home() / ".openclaw/openclaw.json"}:
        configure(path, url)
    key = os.environ.get("RUN_SESSION_KEY")
    session = ["--session-key", key] if key else ["--agent", os.environ.get("RUN_AGENT", "main")]
    command = ["openclaw", "agent", "--local", *session, "--message", "hello"]
    subprocess.run(command, stdout=sys.stderr, timeout=220)
    for _, body in requests:
        if (
            body
            and body.get("tools")
            and (len(sys.argv) < 2 or any(m["role"] == "tool" for m in body["messages"]))
        ):
            return mock_model.report(body)
    print("no model request", file=sys.stderr)
    return mock_model.NO_REQUEST


if __name__ == "__main__":
    sys.exit(main())
