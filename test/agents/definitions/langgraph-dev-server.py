import json
import os
from pathlib import Path

home = Path.home()
names = ["agent", "router", "handoff", "pipeline", "parallel"]
(home / "entries.py").write_text("from graphs import graphs\n" + "".join(f"{it} = graphs[{it!r}]\n" for it in names))
config = {"dependencies": [str(home)], "graphs": {name: f"{home}/entries.py:{name}" for name in names}}
Path("langgraph.json").write_text(json.dumps(config))

options = ["--port", os.environ["PORT"], "--no-browser", "--no-reload", "--allow-blocking"]
os.execvp("langgraph", ["langgraph", "dev", *options])
