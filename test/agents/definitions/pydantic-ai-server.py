import os
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from pydantic_ai import Agent, DeferredToolRequests
from pydantic_ai.ui.ag_ui import AGUIAdapter
from pydantic_ai.ui.vercel_ai import VercelAIAdapter

MODEL = "openai-chat:scripted"


def read_notes() -> str:
    return Path("notes.txt").read_text()


helper = Agent(MODEL, instructions="You play child.", tools=[read_notes])
agent = Agent(MODEL, instructions="You play root.", tools=[read_notes], output_type=[str, DeferredToolRequests])


@agent.tool_plain(requires_approval=True)
def delete_file(path: str) -> str:
    Path(path).unlink()
    return "Deleted."


@agent.tool_plain
async def ask_helper(task: str) -> str:
    return (await helper.run(task)).output


app = FastAPI()


@app.post("/agent")
async def over_ag_ui(request: Request):
    return await AGUIAdapter.dispatch_request(request, agent=agent)


@app.post("/api/chat")
async def over_ai_sdk(request: Request):
    # Approvals exist only from version 6 of the AI SDK.
    return await VercelAIAdapter.dispatch_request(request, agent=agent, sdk_version=6)


uvicorn.run(app, port=int(os.environ["PORT"]))
