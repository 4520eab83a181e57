import type { AgentEvent, Ask, Reply } from '../../transcript/events'
import { settles } from '../../transcript/reduce'
import {
  type Backend,
  BackendError,
  type BackendOptions,
  causeOf,
  type Frame,
  type RunInput,
  withFrame,
} from '../backend'
import { excerpt } from '../http'
import { contentHider } from '../secrets'
import { readEvents } from '../sse'
import { Api } from './api'
import { elicitationIdOf } from './asks'
import { entriesAfter, HistoryWriter } from './history'
import { isPrompt } from './history-tree'
import { reconcile } from './reconcile'
import { createStreamDecoder, type StreamDecoder } from './stream-decoder'
import { timeOf } from './wire'

const REPLY_TAKEN_WITHIN_MS = 5000

function decodeOrWarn(decoder: StreamDecoder, data: string, at: number): AgentEvent[] {
  try {
    return decoder.push(data, at)
  } catch (error) {
    const text = `The server sent a frame that cannot be read (${excerpt(causeOf(error), 120)}). Upshot skipped it, so something may be missing here. Check any proxy before the server.`
    return [{ at, type: 'notice', level: 'warning', text }]
  }
}

export function createDockerAgent(options: BackendOptions): Backend {
  const api = new Api(options)
  const { now } = options
  const hide = contentHider(options.headers)
  /** For each session with a reply under way, who wants to see its events. */
  const watchers = new Map<string, (event: AgentEvent) => void>()

  async function onlyAgent(): Promise<string> {
    const [first, second] = await api.agents()
    if (first && !second) return first.name
    const advice = first ? 'has several agents. Choose one' : 'has no agent that loads. Check its configuration files'
    throw new BackendError('no_agent', `${options.url} ${advice}.`)
  }

  async function* stream(
    { sessionId, text, agent }: RunInput,
    signal: AbortSignal,
  ): AsyncGenerator<AgentEvent | Frame> {
    const body = await api.run(sessionId, agent ?? (await onlyAgent()), text, signal)
    const decoder = createStreamDecoder(sessionId)
    let lost = ''
    try {
      for await (const sent of readEvents(body, signal)) {
        const [data, at] = [hide(sent), now()]
        yield* withFrame(data, at, decodeOrWarn(decoder, data, at))
      }
    } catch (error) {
      signal.throwIfAborted()
      if (error instanceof BackendError) throw error
      lost = ` (${causeOf(error)})`
    }
    const message = `The stream from ${options.url} ended before the agent finished${lost}. Check that the server is still running.`
    for (const event of decoder.end(now())) {
      yield event.type === 'end' && event.kind === 'disconnected' ? { ...event, message } : event
    }
  }

  /** `/resume` answers 200 even when it drops the reply, so only the stream can show that it was taken. */
  async function resume(sessionId: string, ask: Ask, reply: Reply): Promise<void> {
    const body = { confirmation: reply.decision, reason: reply.decision === 'reject' ? reply.reason : undefined }
    if (ask.sessionId === undefined) return api.tell(sessionId, 'resume', body)
    let timer: ReturnType<typeof setTimeout> | undefined
    const taken = new Promise<boolean>((resolve) => {
      watchers.set(sessionId, (event) => settles(event, ask) && resolve(true))
      timer = setTimeout(resolve, REPLY_TAKEN_WITHIN_MS, false)
    })
    try {
      await api.tell(sessionId, 'resume', body)
      if (!(await taken))
        throw new BackendError('reply_lost', 'The server has not acted on this reply. Answer again, or stop the run.')
    } finally {
      clearTimeout(timer)
      watchers.delete(sessionId)
    }
  }

  return {
    protocol: 'docker-agent',
    async check() {
      await api.agents()
    },

    async *run(input, signal) {
      for await (const item of stream(input, signal)) {
        if (item.type !== 'frame') watchers.get(input.sessionId)?.(item)
        yield item
      }
    },

    async reconcile(sessionId, exchange, signal) {
      return reconcile(exchange, (await api.history(sessionId, signal)).messages, now())
    },

    reply(sessionId, ask, reply) {
      if (ask.kind === 'approval' || ask.kind === 'limit') return resume(sessionId, ask, reply)
      const answer =
        reply.decision === 'approve' ? { action: 'accept', content: reply.content ?? {} } : { action: 'decline' }
      return api.tell(sessionId, 'elicitation', { ...answer, elicitation_id: elicitationIdOf(ask) })
    },

    agents: async () => (await api.agents()).map(({ name, description }) => ({ id: name, description })),

    // Always with a title: the server can crash if a run ends while it is making one up.
    async create({ title, cwd }, signal) {
      const { id, working_dir } = await api.create(title, cwd, signal)
      return { id, cwd: working_dir || cwd }
    },

    async list() {
      const sessions = await api.sessions()
      return sessions.map((it) => ({
        id: it.id,
        title: it.title,
        createdAt: timeOf(it.created_at),
        cwd: it.working_dir || undefined,
      }))
    },

    async load(sessionId, knownPrompts) {
      const running = await api.isRunning(sessionId)
      const entries = entriesAfter((await api.history(sessionId)).messages, knownPrompts)
      // An exchange that another client is still running would be stored here as cut short.
      const settled = running ? entries.slice(0, Math.max(0, entries.findLastIndex(isPrompt))) : entries
      return new HistoryWriter().exchanges(sessionId, settled).events
    },

    isRunning: (sessionId) => api.isRunning(sessionId),

    rename: (sessionId, title) => api.tell(sessionId, 'title', { title }),
  }
}
