import os

import uvicorn
from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from graphs import graphs
from langgraph.checkpoint.memory import InMemorySaver

app = FastAPI()
for name, compiled in graphs.items():
    compiled.checkpointer = InMemorySaver()
    add_langgraph_fastapi_endpoint(app, LangGraphAgent(name=name, graph=compiled), f"/{name}")
uvicorn.run(app, port=int(os.environ["PORT"]))
