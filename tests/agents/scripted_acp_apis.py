"""The streaming model APIs of the ACP agents, for scripted_model.py.

POST /v1/chat/completions                        OpenAI Chat Completions: OpenCode, Copilot CLI
POST /v1beta/models/MODEL:streamGenerateContent  Gemini API: Gemini CLI

Both count cached tokens inside the input, and neither reports cache writes.
"""

from __future__ import annotations

import json
import uuid
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scripted_model import Step

Json = dict[str, Any]


def find_stream_builder(path: str) -> Callable[[Step, Json], str] | None:
    if path == "/v1/chat/completions":
        return build_chat_stream
    return build_gemini_stream if path.endswith(":streamGenerateContent") else None


def get_tool_call(step: Step, shell_tool: str) -> tuple[str | None, Json]:
    if step.shell is None:
        return step.tool, step.input
    return shell_tool, {"command": step.shell, "description": "Scripted command", **step.input}


def format_events(events: list[Json]) -> str:
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events)


def build_chat_stream(step: Step, request: Json) -> str:
    name, arguments = get_tool_call(step, "bash")
    delta: Json = {"role": "assistant", "content": step.say}
    if name is not None:
        function = {"name": name, "arguments": json.dumps(arguments)}
        call_id = f"call_{uuid.uuid4().hex[:12]}"
        delta["tool_calls"] = [{"index": 0, "id": call_id, "type": "function", "function": function}]
    input_tokens = step.usage.input + step.usage.cached
    usage = {
        "prompt_tokens": input_tokens,
        "prompt_tokens_details": {"cached_tokens": step.usage.cached},
        "completion_tokens": step.usage.output,
        "total_tokens": input_tokens + step.usage.output,
    }
    chunk = {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion.chunk",
        "created": 0,
        "model": request["model"],
    }
    ending = {"index": 0, "delta": {}, "finish_reason": "stop" if name is None else "tool_calls"}
    events = [
        {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        {**chunk, "choices": [ending], "usage": usage},
    ]
    return format_events(events) + "data: [DONE]\n\n"


def build_gemini_stream(step: Step, _request: Json) -> str:
    name, arguments = get_tool_call(step, "run_shell_command")
    parts: list[Json] = [] if step.say is None else [{"text": step.say}]
    if name is not None:
        parts.append({"functionCall": {"name": name, "args": arguments}})
    input_tokens = step.usage.input + step.usage.cached
    usage = {
        "promptTokenCount": input_tokens,
        "cachedContentTokenCount": step.usage.cached,
        "candidatesTokenCount": step.usage.output,
        "totalTokenCount": input_tokens + step.usage.output,
    }
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP", "index": 0}
    return format_events([{"candidates": [candidate], "usageMetadata": usage}])
