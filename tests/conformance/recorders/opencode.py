"""Record what opencode sends to its model.

Its install script would run the agent unsealed, so the platform's binary is called directly.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import mock_model

PACKAGES = Path("/tool/lib/node_modules/opencode-ai/node_modules")


def main() -> int:
    touch = sys.argv[1] if len(sys.argv) > 1 else None
    turns: list[Any] = []

    def answer(path: str, body: Any) -> mock_model.Reply:
        if not body or not body.get("tools"):  # side requests, such as for a title, have none
            return mock_model.refuse(path, body)
        turns.append(body)
        choice: dict[str, Any] = {"delta": {"content": "done"}, "finish_reason": "stop"}
        if touch and len(turns) == 1:
            read = {"name": "read", "arguments": json.dumps({"filePath": touch})}
            call = {"index": 0, "id": "call1", "type": "function", "function": read}
            choice = {"delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}
        event = json.dumps({"choices": [{"index": 0, **choice}]})
        return 200, "text/event-stream", f"data: {event}\n\ndata: [DONE]\n\n"

    url, _ = mock_model.serve(answer)
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
        "models": {"mock": {"limit": {"context": 1_000_000, "output": 8000}}},
    }
    env = {
        "OPENCODE_CONFIG_CONTENT": json.dumps({"provider": {"mock": provider}}),
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "npm_config_offline": "true",
        "PWD": os.getcwd(),
    }
    binary = min(PACKAGES.glob("opencode-linux-*")) / "bin/opencode"
    command = [str(binary), "run", "--model", "mock/mock", "--title", "case", "hello"]
    done = subprocess.run(command, env={**os.environ, **env}, stdout=sys.stderr, timeout=200)
    wanted = 1 if touch else 0
    if len(turns) <= wanted:
        print(f"no model request; opencode exited with {done.returncode}", file=sys.stderr)
        return mock_model.NO_REQUEST
    return mock_model.report(turns[wanted])


if __name__ == "__main__":
    sys.exit(main())
