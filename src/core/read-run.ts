import { causeOf } from '../backends/backend'
import { jsonIn, messageIn } from '../backends/fields'
import { excerpt } from '../backends/http'
import { readFile } from '../engine/files/read-file'
import type { AgentEvent, End } from '../transcript/events'
import type { PayloadContext } from '../transcript/stop-payload'
import { type Fault, ReadError } from './read-error'
import type { Opened } from './source'

/** `problem` comes in the last one alone: what to throw, and how to end an exchange that is still at work. */
export type Batch = { events: AgentEvent[]; context: PayloadContext; problem?: { error: unknown; end: End } }

const KEPT_BYTES = 4096

function endFor(error: unknown): End {
  const isAbort = error instanceof Error && error.name === 'AbortError'
  return isAbort ? { kind: 'cancelled' } : { kind: 'disconnected', message: `The stream broke (${causeOf(error)}).` }
}

async function refusalIn({ chunks, status }: Opened): Promise<Batch['problem']> {
  const decoder = new TextDecoder()
  let body = ''
  for await (const chunk of chunks) if ((body += decoder.decode(chunk, { stream: true })).length > KEPT_BYTES) break
  const message = `the server answered ${status} ${excerpt(messageIn(jsonIn(body)) ?? body)}`.trim()
  return { error: new ReadError([{ line: 1, message }]), end: { kind: 'failed', code: `http_${status}`, message } }
}

/** The events of one source. With `prompted`, a prompt that comes before any work only repeats the caller's. */
export async function* readRun(source: Opened, cwd: string, prompted: boolean): AsyncGenerator<Batch> {
  let context: PayloadContext = { cwd }
  if (source.status !== undefined) return yield { events: [], context, problem: await refusalIn(source) }
  const faults: Fault[] = []
  let mayRepeat = prompted
  for await (const items of readFile(source.chunks, { isBroken: () => source.failure !== undefined })) {
    const events: AgentEvent[] = []
    for (const item of items) {
      if (item.type === 'fault') faults.push({ line: item.line, message: item.message })
      else if (item.type === 'context') context = { cwd: item.cwd ?? cwd, sessionId: item.sessionId }
      else if (item.type === 'end' && item.kind === 'disconnected' && source.failure)
        events.push({ ...item, ...endFor(source.failure.error) })
      else if (item.type !== 'frame') {
        if (!(mayRepeat && item.type === 'prompt')) events.push(item)
        mayRepeat &&= item.type === 'notice' || item.type === 'session'
      }
    }
    yield { events, context }
  }
  const { failure } = source
  const [fault, ...others] = faults
  if (failure) yield { events: [], context, problem: { ...failure, end: endFor(failure.error) } }
  else if (fault) {
    const end = { kind: 'failed', message: fault.message } as const
    yield { events: [], context, problem: { error: new ReadError([fault, ...others]), end } }
  }
}
