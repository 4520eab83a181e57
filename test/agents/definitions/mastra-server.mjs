import { readFile, rm } from 'node:fs/promises'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { EventEncoder } from '@ag-ui/encoder'
import { MastraAgent } from '@ag-ui/mastra'
import { Mastra } from '@mastra/core'
import { Agent } from '@mastra/core/agent'
import { InMemoryStore } from '@mastra/core/storage'
import { createTool } from '@mastra/core/tools'
import { z } from 'zod'

const model = { id: 'scripted/scripted', url: process.env.OPENAI_BASE_URL, apiKey: process.env.OPENAI_API_KEY }
const agent = (id, rest) =>
  new Agent({ id, name: id, description: id, instructions: `You play ${id}.`, model, ...rest })

const tools = {
  read_notes: createTool({
    id: 'read_notes',
    description: 'Reads the notes.',
    inputSchema: z.object({}),
    execute: () => readFile('notes.txt', 'utf8'),
  }),
  delete_file: createTool({
    id: 'delete_file',
    description: 'Deletes a file.',
    inputSchema: z.object({ path: z.string() }),
    requireApproval: true,
    execute: ({ path }) => rm(path).then(() => 'Deleted.'),
  }),
  ask_person: createTool({
    id: 'ask_person',
    description: 'Asks the person a question.',
    inputSchema: z.object({ question: z.string() }),
    suspendSchema: z.object({ message: z.string() }),
    resumeSchema: z.object({ answer: z.string() }),
    execute: ({ question }, context) => context.agent.resumeData ?? context.agent.suspend({ message: question }),
  }),
}

const root = agent('root', { tools, agents: { child: agent('child', { tools }) } })
const mastra = new Mastra({ agents: { root }, storage: new InMemoryStore() })
const encoder = new EventEncoder()

// The bridge has no HTTP server of its own.
createServer(async (request, response) => {
  if (request.url !== '/agent') return response.writeHead(404).end()
  if (request.method !== 'POST') return response.writeHead(405, { allow: 'POST' }).end()
  const input = await json(request)
  response.writeHead(200, { 'content-type': encoder.getContentType() })
  const run = new MastraAgent({ agent: mastra.getAgent('root'), resourceId: 'tester' }).run(input).subscribe({
    next: (event) => response.write(encoder.encode(event)),
    error: ({ message }) => response.end(encoder.encode({ type: 'RUN_ERROR', message })),
    complete: () => response.end(),
  })
  response.on('close', () => run.unsubscribe())
}).listen(process.env.PORT, '127.0.0.1')
