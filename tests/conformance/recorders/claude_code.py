"""Print every string of the one request in which Claude Code sends its instructions.

With a path as argument, the mock first has the agent read that file, and the request
that follows is printed instead. It repeats the first one and adds what loaded on demand.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from typing import Any

import mock_model

PROMPT = "Say hello."
TOUCH = sys.argv[1] if len(sys.argv) > 1 else None


def is_main(path: str, body: Any) -> bool:
    """Whether this is a turn of the conversation, and not a side request."""
    return path.split("?")[0] == "/v1/messages" and any(
        tool.get("name") == "Read" for tool in body.get("tools", [])
    )


def has_read(body: Any) -> bool:
    return any(message["role"] == "assistant" for message in body["messages"])


def answer(path: str, body: Any) -> mock_model.Reply:
    if not is_main(path, body):
        return mock_model.refuse(path, body)
    if TOUCH and not has_read(body):
        block = {"type": "tool_use", "id": "toolu_1", "name": "Read", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"file_path": TOUCH})}
        stop = "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "Hello."}
        stop = "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{stop}", "role": "assistant", "model": body["model"], "usage": usage}
    events: list[dict[str, Any]] = [
        {"type": "message_start", "message": {"type": "message", "content": [], **message}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]
    stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
    return 200, "text/event-stream", stream


def main() -> int:
    url, requests = mock_model.serve(answer)
    env = os.environ | {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"}
    done = subprocess.run(["claude", "-p", PROMPT], env=env, capture_output=True, timeout=200)
    for path, body in requests:
        if is_main(path, body) and has_read(body) == bool(TOUCH):
            return mock_model.report(body)
    sys.stderr.buffer.write(b"no main request\n" + done.stdout + done.stderr)
    return mock_model.NO_REQUEST


if __name__ == "__main__":
    sys.exit(main())
