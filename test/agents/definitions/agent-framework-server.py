import os
from pathlib import Path

import uvicorn
from agent_framework import Agent, tool
from agent_framework.ag_ui import AgentFrameworkWorkflow, add_agent_framework_fastapi_endpoint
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


def handoff(_thread_id):
    keeps_history = {"require_per_service_call_history_persistence": True}
    desks = [agent(role, [read_notes], **keeps_history) for role in ["root", "billing"]]
    return HandoffBuilder(participants=desks).with_start_agent(desks[0]).build()


def pipeline(_thread_id):
    return SequentialBuilder(participants=[agent("writer"), agent("editor")]).build()


agents = {
    "agent": agent("root", [read_notes, delete_file, agent("child", [read_notes]).as_tool(name="ask_helper")]),
    "handoff": AgentFrameworkWorkflow(workflow_factory=handoff),
    "pipeline": AgentFrameworkWorkflow(workflow_factory=pipeline),
}

app = FastAPI()
for name, root in agents.items():
    add_agent_framework_fastapi_endpoint(app, root, f"/{name}", single_user=True)
uvicorn.run(app, port=int(os.environ["PORT"]))
