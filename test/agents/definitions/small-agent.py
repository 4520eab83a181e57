"""An agent with no framework, for the servers that bring none."""

import json
import os
from pathlib import Path

import httpx


async def model_turn(messages):
    """Yields each piece of text, and adds the whole turn to the messages."""
    body = {"stream": True, "messages": [{"role": "system", "content": "You play root."}, *messages]}
    turn, call = {"role": "assistant", "content": ""}, {"name": "", "arguments": ""}
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    async with httpx.AsyncClient(timeout=None) as client, client.stream("POST", url, json=body) as response:
        if response.is_error:
            raise RuntimeError(json.loads(await response.aread())["error"]["message"])
        async for line in response.aiter_lines():
            for choice in json.loads(line[6:])["choices"] if line.startswith("data: {") else []:
                for piece in choice["delta"].get("tool_calls", []):
                    for key, value in piece["function"].items():
                        call[key] += value or ""
                if text := choice["delta"].get("content"):
                    turn["content"] += text
                    yield text
    messages.append({**turn, "call": call if call["name"] else None})


def read_notes(messages):
    notes = Path("notes.txt").read_text()
    messages.append({"role": "tool", "content": notes})
    return notes
