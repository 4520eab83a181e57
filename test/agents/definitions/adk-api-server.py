import os
from pathlib import Path

apps = Path.home() / "apps"
for name in ["agent", "handoff", "pipeline", "parallel", "loop"]:
    (apps / name).mkdir(parents=True)
    (apps / name / "__init__.py").write_text("")
    (apps / name / "agent.py").write_text(f"from adk_agents import agents\nroot_agent = agents[{name!r}]\n")

os.environ["PYTHONPATH"] = str(Path.home())
os.execvp("adk", ["adk", "api_server", "--port", os.environ["PORT"], str(apps)])
