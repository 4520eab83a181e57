import json
import os
from collections import defaultdict

import uvicorn
from a2a.helpers import new_task_from_user_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, Part, TaskState
from small_agent import model_turn, read_notes
from starlette.applications import Starlette

PORT = int(os.environ["PORT"])
contexts = defaultdict(list)


class Executor(AgentExecutor):
    async def execute(self, context, queue):
        if not context.current_task:
            await queue.enqueue_event(new_task_from_user_message(context.message))
        task = TaskUpdater(queue, context.task_id, context.context_id)
        messages = contexts[context.context_id]
        messages.append({"role": "user", "content": context.get_user_input()})

        def saying(text):
            return task.new_agent_message([Part(text=text)])

        await task.start_work()
        try:
            while True:
                # Each turn replaces the one before it, so the artifact ends as the answer.
                appends = False
                async for text in model_turn(messages):
                    await task.add_artifact([Part(text=text)], artifact_id="answer", append=appends)
                    appends = True
                call = messages[-1]["call"]
                if not call:
                    return await task.complete()
                if call["name"] == "ask_person":
                    return await task.requires_input(saying(json.loads(call["arguments"])["question"]))
                await task.update_status(TaskState.TASK_STATE_WORKING, saying("Reading the notes."))
                read_notes(messages)
        except RuntimeError as error:
            await task.failed(saying(str(error)))

    async def cancel(self, context, queue):
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


version = os.environ["A2A_VERSION"]
interface = AgentInterface(url=f"http://127.0.0.1:{PORT}/rpc", protocol_binding="JSONRPC", protocol_version=version)
card = AgentCard(
    name="Notes",
    description="Reads the notes.",
    version="1",
    supported_interfaces=[interface],
    capabilities=AgentCapabilities(streaming=True),
)
handler = DefaultRequestHandler(Executor(), InMemoryTaskStore(), card)
routes = [*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/rpc", enable_v0_3_compat=version == "0.3")]
uvicorn.run(Starlette(routes=routes), port=PORT)
