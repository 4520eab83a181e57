import json
import os
from collections import defaultdict

import uvicorn
from fastapi import FastAPI
from fastapi.responses import StreamingResponse
from pydantic import BaseModel
from small_agent import model_turn, read_notes

app = FastAPI()
sessions = defaultdict(list)


class Chat(BaseModel):
    user_input: str
    session_id: str


async def events(messages):
    try:
        while True:
            async for text in model_turn(messages):
                yield {"type": "token", "content": text}
            if not messages[-1]["call"]:
                return
            yield {"type": "tool_start", "name": "read_notes", "input": {}}
            yield {"type": "tool_end", "name": "read_notes", "output": read_notes(messages)}
    except RuntimeError as error:
        yield {"type": "error", "message": str(error)}


@app.post("/chat")
async def chat(request: Chat):
    messages = sessions[request.session_id]
    messages.append({"role": "user", "content": request.user_input})
    frames = (f"data: {json.dumps(event)}\n\n" async for event in events(messages))
    return StreamingResponse(frames, media_type="text/event-stream")


uvicorn.run(app, port=int(os.environ["PORT"]))
