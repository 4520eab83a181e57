import { readFile, rm } from 'node:fs/promises'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { pipeAgentUIStreamToResponse, readUIMessageStream, ToolLoopAgent, tool } from 'ai'
import { z } from 'zod'

const model = createOpenAICompatible({ name: 'scripted', baseURL: process.env.OPENAI_BASE_URL })('scripted')

const readNotes = tool({ inputSchema: z.object({}), execute: () => readFile('notes.txt', 'utf8') })
const helper = new ToolLoopAgent({ model, instructions: 'You play child.', tools: { read_notes: readNotes } })

const agent = new ToolLoopAgent({
  model,
  instructions: 'You play root.',
  tools: {
    read_notes: readNotes,
    delete_file: tool({
      inputSchema: z.object({ path: z.string() }),
      needsApproval: true,
      execute: ({ path }) => rm(path).then(() => 'Deleted.'),
    }),
    ask_helper: tool({
      inputSchema: z.object({ task: z.string() }),
      async *execute({ task }, { abortSignal }) {
        const result = await helper.stream({ prompt: task, abortSignal })
        yield* readUIMessageStream({ stream: result.toUIMessageStream() })
      },
      toModelOutput: ({ output }) => ({ type: 'text', value: output.parts.findLast(({ text }) => text).text }),
    }),
  },
})

createServer(async (request, response) => {
  if (request.url !== '/api/chat') return response.writeHead(404).end()
  if (request.method !== 'POST') return response.writeHead(405, { allow: 'POST' }).end()
  try {
    await pipeAgentUIStreamToResponse({ response, agent, uiMessages: (await json(request)).messages })
  } catch (error) {
    response.writeHead(500).end(error.message)
  }
}).listen(process.env.PORT, '127.0.0.1')
