import { convertToModelMessages, readUIMessageStream, stepCountIs, streamText, tool, validateUIMessages } from 'ai'
import { MockLanguageModelV3 } from 'ai/test'
import { z } from 'zod'
import { CALLS, CHILD_ANSWER, NARRATION, recap } from './script'

const Body = z.object({
  id: z.string(),
  trigger: z.enum(['submit-message', 'regenerate-message']),
  messageId: z.string().optional(),
  messages: z.array(z.unknown()),
})
const usage = { inputTokens: { total: 100 }, outputTokens: { total: 20 } }
const finish = (unified) => ({ type: 'finish', finishReason: { unified }, usage })
const says = (delta) => [
  { type: 'text-start', id: 'txt-0' },
  { type: 'text-delta', id: 'txt-0', delta },
  { type: 'text-end', id: 'txt-0' },
]
const aborted = (signal) => new Promise((resolve) => signal.addEventListener('abort', resolve))
const modelOf = (parts) =>
  new MockLanguageModelV3({ doStream: async (options) => ({ stream: ReadableStream.from(parts(options)) }) })

async function* respond({ prompt, abortSignal }) {
  const last = prompt.at(-1)
  const call = last.role === 'user' && CALLS[last.content[0].text]
  const parts = prompt.flatMap(({ content }) => content)
  const results = parts.filter(({ type }) => type === 'tool-result')
  // The SDK lets these through, and a real provider refuses them.
  const callIds = parts.filter(({ type }) => type === 'tool-call').map((part) => part.toolCallId)
  if (String(callIds) !== String(results.map((part) => part.toolCallId))) throw new Error('Calls and results differ.')
  if (prompt.some(({ content }) => content.length === 0)) throw new Error('A message is empty.')

  if (!call) {
    const outcomes = results.map(({ output }) => (/denied/.test(JSON.stringify(output)) ? 'denied' : output.type))
    yield* [...says(recap(prompt.filter(({ role }) => role === 'user').length, outcomes)), finish('stop')]
    return
  }
  const id = `call_${prompt.length}`
  const input = JSON.stringify(call.input)
  yield* says(NARRATION)
  yield { type: 'tool-input-start', id, toolName: call.name }
  yield { type: 'tool-input-delta', id, delta: call.halfWritten ? input.slice(0, 10) : input }
  if (call.halfWritten) await aborted(abortSignal)
  else yield* [{ type: 'tool-call', toolCallId: id, toolName: call.name, input }, finish('tool-calls')]
}

/** A chat route as the SDK's guide has it. `faults` gets whatever the SDK or the model refuses. */
export function aiSdkServer() {
  const faults = []
  const deleted = []
  const inputSchema = z.object({})
  const diskFull = new Error('disk is full')
  const tools = {
    delete_file: tool({
      inputSchema: z.object({ path: z.string() }),
      needsApproval: true,
      execute: ({ path }) => `Deleted ${deleted.push(path)} file.`,
    }),
    check_disk: tool({ inputSchema, execute: () => Promise.reject(diskFull) }),
    wait: tool({ inputSchema, execute: (_, { abortSignal }) => aborted(abortSignal) }),
    researcher: tool({
      inputSchema,
      async *execute() {
        const child = streamText({ model: modelOf(() => [...says(CHILD_ANSWER), finish('stop')]), prompt: 'Weather?' })
        yield* readUIMessageStream({ stream: child.toUIMessageStream() })
      },
    }),
  }

  async function fetch(request) {
    if (new URL(request.url).pathname !== '/api/chat') return new Response(null, { status: 404 })
    if (request.method !== 'POST') return new Response(null, { status: 405, headers: { allow: 'POST' } })
    const body = await request.json().catch(() => ({}))
    try {
      const messages = await validateUIMessages({ messages: Body.parse(body).messages, tools })
      return streamText({
        model: modelOf(respond),
        messages: await convertToModelMessages(messages, { tools }),
        tools,
        stopWhen: stepCountIs(5),
        abortSignal: request.signal,
        onError: ({ error }) => void faults.push(String(error)),
      }).toUIMessageStreamResponse({
        originalMessages: messages,
        generateMessageId: () => crypto.randomUUID(),
        onError: (error) => error.message,
      })
    } catch (error) {
      // Detection may post a body with no messages, which starts no run.
      if (body.messages?.length) faults.push(String(error))
      return Response.json({ error: String(error) }, { status: 400 })
    }
  }
  return { fetch, path: '/api/chat', faults, deleted }
}
