import { contentToText } from '@ag-ui/core'
import { EventSchemas, RunAgentInputSchema } from '@ag-ui/core/schemas'
import { EventEncoder } from '@ag-ui/encoder'
import { z } from 'zod'
import { CALLS, CHILD_ANSWER, NARRATION, recap } from './script'

const Decision = z.object({ approved: z.boolean() })

function says(delta, rest = {}) {
  const messageId = crypto.randomUUID()
  return [
    { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant', ...rest },
    { type: 'TEXT_MESSAGE_CONTENT', messageId, delta, ...rest },
    { type: 'TEXT_MESSAGE_END', messageId, ...rest },
  ]
}

/** What the schemas cannot say, and a server or its model would refuse. */
function check({ messages, resume = [] }, open) {
  if (String(resume.map((entry) => entry.interruptId)) !== (open?.id ?? ''))
    throw new Error('resume must answer the open interrupts, and no others.')
  for (const { status, payload } of resume) if (status === 'resolved') Decision.parse(payload)
  if (new Set(messages.map(({ id }) => id)).size < messages.length) throw new Error('Two messages share an id.')
  const calls = messages.flatMap(({ toolCalls = [] }) => toolCalls)
  const answered = messages.flatMap(({ toolCallId }) => toolCallId ?? [])
  if (answered.some((id) => !calls.some((call) => call.id === id))) throw new Error('A result has no call.')
  for (const call of calls) {
    JSON.parse(call.function.arguments)
    if (!answered.includes(call.id) && call.id !== open?.toolCallId) throw new Error(`${call.id} has no result.`)
  }
}

/** An agent on the official encoder and schemas. `faults` gets whatever it refuses. */
export function agUiServer() {
  const faults = []
  const deleted = []
  const interrupts = new Map()

  async function* run({ threadId, runId, messages, resume = [] }, signal) {
    const results = new Map(messages.flatMap((it) => (it.role === 'tool' ? [[it.toolCallId, it.content]] : [])))
    const result = (toolCallId, content) => {
      results.set(toolCallId, content)
      return { type: 'TOOL_CALL_RESULT', messageId: `r-${toolCallId}`, toolCallId, content }
    }
    const stall = () =>
      new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener('abort', resolve)))
    const finished = (outcome) => ({ type: 'RUN_FINISHED', threadId, runId, outcome })
    const open = interrupts.get(threadId)
    interrupts.delete(threadId)

    yield { type: 'RUN_STARTED', threadId, runId, protocolVersion: '1.0' }
    if (open) {
      const approved = resume[0].payload?.approved
      yield result(open.toolCallId, approved ? `Deleted ${deleted.push(open.path)} file.` : 'denied by user')
    }
    const last = messages.at(-1)
    const call = last.role === 'user' && CALLS[contentToText(last.content)]
    if (call) {
      const toolCallId = `call_${messages.length}`
      const args = JSON.stringify(call.input)
      yield* says(NARRATION)
      yield { type: 'TOOL_CALL_START', toolCallId, toolCallName: call.name }
      yield { type: 'TOOL_CALL_ARGS', toolCallId, delta: call.halfWritten ? args.slice(0, 10) : args }
      if (call.halfWritten) return await stall()
      yield { type: 'TOOL_CALL_END', toolCallId }
      if (call.name === 'wait') return await stall()
      if (call.name === 'delete_file') {
        const interrupt = {
          id: `i-${runId}`,
          reason: 'tool_call',
          toolCallId,
          responseSchema: z.toJSONSchema(Decision),
        }
        interrupts.set(threadId, { ...interrupt, ...call.input })
        yield finished({ type: 'interrupt', interrupts: [interrupt] })
        return
      }
      if (call.name === 'researcher') {
        const subagentRunId = `sub-${runId}`
        yield { type: 'SUBAGENT_STARTED', subagentRunId, name: call.name, parentToolCallId: toolCallId }
        yield* says(CHILD_ANSWER, { subagentRunId })
        yield { type: 'SUBAGENT_FINISHED', subagentRunId, outcome: { type: 'success' } }
      }
      yield result(toolCallId, call.name === 'researcher' ? CHILD_ANSWER : 'Error: disk is full')
    }
    const outcomes = [...results.values()].map((content) => (/denied/.test(content) ? 'denied' : 'text'))
    yield* says(recap(messages.filter(({ role }) => role === 'user').length, outcomes))
    yield finished({ type: 'success' })
  }

  async function fetch(request) {
    if (new URL(request.url).pathname !== '/agent') return new Response(null, { status: 404 })
    if (request.method !== 'POST') return new Response(null, { status: 405, headers: { allow: 'POST' } })
    const body = await request.json().catch(() => ({}))
    try {
      const input = RunAgentInputSchema.parse(body)
      check(input, interrupts.get(input.threadId))
      const encoder = new EventEncoder({ accept: request.headers.get('accept') })
      const frames = new TransformStream({
        transform: (event, out) => out.enqueue(Buffer.from(encoder.encode(EventSchemas.parse(event)))),
      })
      return new Response(ReadableStream.from(run(input, request.signal)).pipeThrough(frames), {
        headers: { 'content-type': encoder.getContentType() },
      })
    } catch (error) {
      // Detection may post a body with no messages, which starts no run.
      if (body.messages?.length) faults.push(String(error))
      return Response.json({ error: String(error) }, { status: 422 })
    }
  }
  return { fetch, path: '/agent', faults, deleted }
}
