import type { AgentEvent, Ask, Reply } from '../../transcript/events'
import { settles } from '../../transcript/reduce'
import { type Backend, BackendError, type BackendOptions, type Entry, type RunInput } from '../backend'
import { streamRun } from '../stream-run'
import { withTimeout } from '../with-timeout'
import { Api } from './api'
import { elicitationIdOf } from './asks'
import { forkSession } from './fork'
import { entriesAfter, HistoryWriter } from './history'
import { isPrompt } from './history-tree'
import { messageOf } from './messages'
import { offerOf } from './offer'
import { createRecallFinder, followRecall } from './recall'
import { reconcile } from './reconcile'
import { Steering } from './steering'
import { createStreamDecoder } from './stream-decoder'
import { timeOf } from './wire'

const REPLY_TAKEN_WITHIN_MS = 5000

export function createDockerAgent(options: BackendOptions): Backend {
  const api = new Api(options)
  const { now } = options
  /** By session, the listener that waits for the stream to acknowledge a reply. */
  const watchers = new Map<string, (event: AgentEvent) => void>()
  /** One entry for each live run, by session id. */
  const steerings = new Map<string, Steering>()

  async function onlyAgent(): Promise<string> {
    const [first, second] = await api.agents()
    if (first && !second) return first.name
    const advice = first ? 'has several agents. Choose one' : 'has no agent that loads. Check its configuration files'
    throw new BackendError('no_agent', `${options.url} ${advice}.`)
  }

  /** `/resume` answers 200 even when it drops the reply, so only the stream can show that it was taken. */
  async function resume(sessionId: string, ask: Ask, reply: Reply): Promise<void> {
    const body = { confirmation: reply.decision, reason: reply.decision === 'reject' ? reply.reason : undefined }
    if (ask.sessionId === undefined) return api.tell(sessionId, 'resume', body)
    const taken = new Promise<true>((resolve) =>
      watchers.set(sessionId, (event) => settles(event, ask) && resolve(true)),
    )
    try {
      await api.tell(sessionId, 'resume', body)
      if (!(await withTimeout(REPLY_TAKEN_WITHIN_MS, taken)))
        throw new BackendError('reply_lost', 'The server has not acted on this reply. Answer again, or stop the run.')
    } finally {
      watchers.delete(sessionId)
    }
  }

  async function* request(input: RunInput, signal: AbortSignal): AsyncIterable<Entry> {
    const { sessionId, agent, settings } = input
    const model = settings?.all.model ?? options.model
    const response = await api.run(sessionId, agent ?? (await onlyAgent()), messageOf(input), model, signal)
    yield* streamRun(options, response, { protocol: 'docker-agent', decoder: createStreamDecoder(sessionId) }, signal)
  }

  return {
    protocol: 'docker-agent',
    async check() {
      await api.agents()
    },

    async *run(input, signal) {
      const { sessionId, hasStarted } = input
      const steering = new Steering((text) => api.tell(sessionId, 'steer', { messages: [messageOf({ text })] }))
      steerings.set(sessionId, steering)
      try {
        for await (const item of hasStarted ? followRecall(api, input, now, signal) : request(input, signal)) {
          if (item.type !== 'frame') {
            watchers.get(sessionId)?.(item)
            await steering.onEvent(item)
          }
          yield item
        }
      } finally {
        if (steerings.get(sessionId) === steering) steerings.delete(sessionId)
        void steering.relayToRoot()
      }
    },

    findOwnRun: createRecallFinder(api),

    async reconcile(sessionId, exchange, signal) {
      return reconcile(exchange, (await api.history(sessionId, signal)).messages, now())
    },

    async reply(sessionId, ask, reply) {
      if (reply.decision === 'approve' || !reply.stop) await steerings.get(sessionId)?.beforeReply(ask)
      if (ask.kind === 'approval' || ask.kind === 'limit') return resume(sessionId, ask, reply)
      const answer =
        reply.decision === 'approve' ? { action: 'accept', content: reply.content ?? {} } : { action: 'decline' }
      return api.tell(sessionId, 'elicitation', { ...answer, elicitation_id: elicitationIdOf(ask) })
    },

    steer: async (sessionId, text, onHandedOver) => steerings.get(sessionId)?.add({ text, onHandedOver }),

    fork: (sessionId, earlierPrompts) => forkSession(api, sessionId, earlierPrompts),

    async offer({ sessionId, agent, settings }) {
      const [config, live] = await Promise.all([
        agent ? api.config(agent).catch(() => undefined) : undefined,
        sessionId ? api.models(sessionId) : undefined,
      ])
      return offerOf(config, live, settings?.model ?? options.model)
    },

    agents: async () => (await api.agents()).map(({ name, description }) => ({ id: name, description })),

    // A title is always sent, because the server can crash if a run ends while it generates one.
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
