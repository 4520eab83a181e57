from pathlib import Path

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import ToolRuntime, tool
from langchain_core.messages import SystemMessage, ToolMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt

model = ChatOpenAI(model="scripted")
approvals = HumanInTheLoopMiddleware(interrupt_on={"delete_file": True})


def agent(role, tools=(), **options):
    return create_agent(model, list(tools), system_prompt=f"You play {role}.", name=role, **options)


@tool
def read_notes() -> str:
    """Reads the notes."""
    return Path("notes.txt").read_text()


@tool
def delete_file(path: str) -> str:
    """Deletes a file."""
    Path(path).unlink()
    return "Deleted."


@tool
def ask_person(question: str) -> str:
    """Asks the person a question."""
    return interrupt(question)


@tool
async def ask_helper(task: str) -> str:
    """Gives a task to a helper."""
    child = agent("child", [read_notes, delete_file], middleware=[approvals])
    result = await child.ainvoke({"messages": [("user", task)]})
    return result["messages"][-1].content


@tool
def transfer_to_billing(runtime: ToolRuntime) -> Command:
    """Hands the conversation to billing."""
    result = ToolMessage("Transferred.", tool_call_id=runtime.tool_call_id)
    return Command(goto="billing", graph=Command.PARENT, update={"messages": [*runtime.state["messages"], result]})


async def route(state):
    word = await model.ainvoke([SystemMessage("You play router."), *state["messages"]])
    return Command(goto=word.content)


def graph(nodes, edges):
    builder = StateGraph(MessagesState)
    for name, node in nodes.items():
        builder.add_node(name, node)
    for start, end in edges:
        builder.add_edge(start, end)
    return builder.compile()


billing = agent("billing", [read_notes])
graphs = {
    "agent": agent(
        "root",
        [read_notes, delete_file, ask_person, ask_helper],
        middleware=[approvals],
    ),
    "router": graph({"router": route, "billing": billing}, [(START, "router")]),
    "handoff": graph({"root": agent("root", [transfer_to_billing]), "billing": billing}, [(START, "root")]),
    "pipeline": graph({role: agent(role) for role in ["writer", "editor"]}, [(START, "writer"), ("writer", "editor")]),
    "parallel": graph(
        {role: agent(role) for role in ["stock", "shipping", "editor"]},
        [(START, "stock"), (START, "shipping"), (["stock", "shipping"], "editor")],
    ),
}
