import os
from pathlib import Path

import uvicorn
from agent_framework import Agent, tool
from agent_framework.ag_ui import add_agent_framework_fastapi_endpoint
from agent_framework.openai import OpenAIChatCompletionClient
from agent_framework.orchestrations import HandoffBuilder, SequentialBuilder
from fastapi import FastAPI


def agent(role, tools=(), **options):
    client = OpenAIChatCompletionClient(model="scripted")
    return Agent(client=client, name=role, instructions=f"You play {role}.", tools=list(tools), **options)


def read_notes() -> str:
    """Reads the notes."""
    return Path("notes.txt").read_text()


@tool(approval_mode="always_require")
def delete_file(path: str) -> str:
    """Deletes a file."""
    Path(path).unlink()
    return "Deleted."


desks = [agent(role, [read_notes], require_per_service_call_history_persistence=True) for role in ["root", "billing"]]
agents = {
    "agent": agent("root", [read_notes, delete_file, agent("child", [read_notes]).as_tool(name="ask_helper")]),
    "handoff": HandoffBuilder(participants=desks).with_start_agent(desks[0]).build(),
    "pipeline": SequentialBuilder(participants=[agent("writer"), agent("editor")]).build(),
}

app = FastAPI()
for name, root in agents.items():
    add_agent_framework_fastapi_endpoint(app, root, f"/{name}", single_user=True)
uvicorn.run(app, port=int(os.environ["PORT"]))
