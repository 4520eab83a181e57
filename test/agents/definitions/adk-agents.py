from pathlib import Path

from google.adk.agents import LlmAgent, LoopAgent, ParallelAgent, SequentialAgent
from google.adk.tools import AgentTool, FunctionTool, exit_loop


def agent(role, tools=(), **options):
    return LlmAgent(name=role, model="gemini-2.5-flash", instruction=f"You play {role}.", tools=list(tools), **options)


def read_notes() -> str:
    """Reads the notes."""
    return Path("notes.txt").read_text()


def delete_file(path: str) -> str:
    """Deletes a file."""
    Path(path).unlink()
    return "Deleted."


delete_with_approval = FunctionTool(delete_file, require_confirmation=True)
reports = ParallelAgent(name="reports", sub_agents=[agent("stock"), agent("shipping")])
agents = {
    "agent": agent("root", [read_notes, delete_with_approval, AgentTool(agent("child", [read_notes]))]),
    "handoff": agent("root", sub_agents=[agent("billing", [read_notes])]),
    "pipeline": SequentialAgent(name="pipeline", sub_agents=[agent("writer"), agent("editor")]),
    "parallel": SequentialAgent(name="parallel", sub_agents=[reports, agent("editor")]),
    "loop": LoopAgent(name="loop", sub_agents=[agent("writer"), agent("critic", [exit_loop])], max_iterations=3),
}
