import os
from pathlib import Path

import uvicorn
from ag_ui_strands import StrandsAgent, StrandsAgentConfig, ToolBehavior, add_strands_fastapi_endpoint
from fastapi import FastAPI
from strands import Agent, ToolContext, tool
from strands.models.openai import OpenAIModel
from strands.multiagent import GraphBuilder, Swarm


def agent(role, tools=()):
    return Agent(name=role, model=OpenAIModel(model_id="scripted"), system_prompt=f"You play {role}.", tools=list(tools))


@tool
def read_notes() -> str:
    """Reads the notes."""
    return Path("notes.txt").read_text()


@tool
def delete_file(path: str) -> str:
    """Deletes a file."""
    Path(path).unlink()
    return "Deleted."


@tool(context=True)
def ask_person(question: str, tool_context: ToolContext) -> str:
    """Asks the person a question."""
    return str(tool_context.interrupt("question", reason=question))


@tool
async def ask_helper(task: str) -> str:
    """Gives a task to a helper."""
    return str(await agent("child", [read_notes]).invoke_async(task))


def graph(firsts, last):
    builder = GraphBuilder()
    for role in [*firsts, last]:
        builder.add_node(agent(role), role)
    for role in firsts:
        builder.add_edge(role, last)
    return builder.build()


agents = {
    "agent": agent("root", [read_notes, delete_file, ask_person, ask_helper]),
    "handoff": Swarm([agent("root"), agent("billing", [read_notes])]),
    "pipeline": graph(["writer"], "editor"),
    "parallel": graph(["stock", "shipping"], "editor"),
}
config = StrandsAgentConfig(tool_behaviors={"delete_file": ToolBehavior(interrupt_on_call=True)})

app = FastAPI()
for name, root in agents.items():
    add_strands_fastapi_endpoint(app, StrandsAgent(root, name=name, config=config), f"/{name}")
uvicorn.run(app, port=int(os.environ["PORT"]))
