import os

import uvicorn
from adk_agents import agents
from ag_ui_adk import ADKAgent, add_adk_fastapi_endpoint
from fastapi import FastAPI

app = FastAPI()
for name, root in agents.items():
    add_adk_fastapi_endpoint(app, ADKAgent(adk_agent=root, app_name=name, user_id="tester"), path=f"/{name}")
uvicorn.run(app, port=int(os.environ["PORT"]))
