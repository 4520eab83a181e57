import os
from pathlib import Path

import uvicorn
from agno.agent import Agent
from agno.db.in_memory import InMemoryDb
from agno.models.openai import OpenAIChat
from agno.os import AgentOS
from agno.os.interfaces.agui import AGUI
from agno.team import Team
from agno.tools import tool


def options(role):
    return {"model": OpenAIChat(id="scripted"), "instructions": f"You play {role}.", "telemetry": False}


def read_notes() -> str:
    """Reads the notes."""
    return Path("notes.txt").read_text()


@tool(requires_confirmation=True)
def delete_file(path: str) -> str:
    """Deletes a file."""
    Path(path).unlink()
    return "Deleted."


def team_with(role, **rest):
    return Team(id=f"{role}-team", members=[Agent(id=role, tools=[read_notes], **options(role))], **options("root"), **rest)


# Agno keeps the history itself, and gives it to the model only when told to.
agent = Agent(id="root", tools=[read_notes, delete_file], db=InMemoryDb(), add_history_to_context=True, **options("root"))
team = team_with("child")
handoff = team_with("billing", respond_directly=True)

interfaces = [AGUI(agent=agent), AGUI(team=team, prefix="/team"), AGUI(team=handoff, prefix="/handoff")]
app = AgentOS(agents=[agent], teams=[team, handoff], interfaces=interfaces, telemetry=False).get_app()
uvicorn.run(app, port=int(os.environ["PORT"]))
