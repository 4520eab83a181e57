import * as v from 'valibot'
import type { BackendOptions, Choice, SessionSummary } from '../backend'
import { anything, recordOf, recordsIn, stringIn, text } from '../fields'
import { excerpt, ignoreNotFound, readJson, send, withQuery } from '../http'
import { countKnown } from '../stored-session'
import { exchangesIn } from './reader'
import { messageOf, rawMessagesIn } from './wire'

const KIND = 'a LangGraph server'
const MAX_LISTED = 100
const MAX_CHECKPOINTS = 1000
const TITLE_LENGTH = 60

const Assistants = v.array(
  v.object({ assistant_id: v.string(), graph_id: text, name: text, description: text, metadata: anything }),
)
const Thread = v.object({ thread_id: v.string(), updated_at: text, metadata: anything, values: anything })
const Run = v.object({ run_id: v.string(), status: text, metadata: anything })

export type GraphRun = v.InferOutput<typeof Run>

export const threadPath = (id: string): string => `/threads/${encodeURIComponent(id)}`
export const runPath = (threadId: string, runId: string): string =>
  `${threadPath(threadId)}/runs/${encodeURIComponent(runId)}`
export const isLive = (run?: GraphRun): boolean => run?.status === 'pending' || run?.status === 'running'

/** The server's assistants, threads and runs: https://docs.langchain.com/langsmith/server-api-ref */
export class Threads {
  private readonly options: BackendOptions

  constructor(options: BackendOptions) {
    this.options = options
  }

  private read<Output>(schema: v.GenericSchema<unknown, Output>, path: string, body?: object): Promise<Output> {
    return readJson(this.options, KIND, schema, path, { body })
  }

  /** A graph's default assistant is listed under the graph's id, which is readable and which the server accepts. */
  async assistants(): Promise<(Choice & { assistantId: string })[]> {
    const all = await this.read(Assistants, '/assistants/search', { limit: MAX_LISTED })
    return all
      .map(({ assistant_id: assistantId, graph_id: graph, name, description, metadata }) => {
        const isDefault = recordOf(metadata).created_by === 'system' && graph !== ''
        return {
          assistantId,
          id: isDefault ? graph : assistantId,
          name: isDefault ? graph : name,
          description: description || undefined,
        }
      })
      .sort((a, b) => Number(b.id === 'agent') - Number(a.id === 'agent') || a.name.localeCompare(b.name))
  }

  async list(): Promise<SessionSummary[]> {
    const search = this.read(v.array(Thread), '/threads/search', { limit: MAX_LISTED })
    const [assistants, threads] = await Promise.all([this.assistants(), search])
    return threads.flatMap(({ thread_id: id, updated_at, metadata, values }) => {
      const first = rawMessagesIn(values)
        .map(messageOf)
        .find(({ role }) => role === 'human')
      const agent = assistants.find(({ assistantId }) => assistantId === recordOf(metadata).assistant_id)?.id
      return first
        ? { id, title: excerpt(first.text, TITLE_LENGTH), createdAt: Date.parse(updated_at) || 0, agent }
        : []
    })
  }

  /** Undefined if there is no such thread. */
  state(id: string): Promise<Record<string, unknown> | undefined> {
    return this.read(v.record(v.string(), v.unknown()), `${threadPath(id)}/state`).catch(ignoreNotFound)
  }

  async create(body: object): Promise<string> {
    return (await this.read(Thread, '/threads', body)).thread_id
  }

  run(threadId: string, runId: string): Promise<GraphRun> {
    return this.read(Run, runPath(threadId, runId))
  }

  async latestRun(threadId: string): Promise<GraphRun | undefined> {
    const path = `${threadPath(threadId)}/runs`
    return (
      await readJson(withQuery(this.options, { limit: '1' }), KIND, v.array(Run), path).catch(ignoreNotFound)
    )?.[0]
  }

  async cancel(threadId: string, runId: string): Promise<void> {
    await (await send(this.options, `${runPath(threadId, runId)}/cancel`, { method: 'POST' })).text()
  }

  /** A new thread with the state that this one had after the exchanges of these prompts. */
  async fork(id: string, prompts: readonly string[]): Promise<string> {
    const states = recordsIn(await this.read(v.unknown(), `${threadPath(id)}/history`, { limit: MAX_CHECKPOINTS }))
    const [latest] = states
    const kept = countKnown(exchangesIn(latest), prompts)
    const messages = rawMessagesIn(latest?.values)
    const cut = messages.flatMap((it, index) => (messageOf(it).role === 'human' ? index : []))[kept]
    // A thread that is itself a fork has no checkpoints from before it began, so there only the messages are cut.
    const earlier = states.find(
      (state) => exchangesIn(state).length === kept && recordsIn(state.tasks).length === 0,
    )?.values
    const values = earlier ?? { ...recordOf(latest?.values), messages: messages.slice(0, cut) }
    const { graph_id, assistant_id } = recordOf((await this.read(Thread, threadPath(id))).metadata)
    const metadata = { graph_id: stringIn(graph_id), assistant_id }
    return this.create({ metadata, supersteps: [{ updates: [{ values, as_node: '__start__' }] }] })
  }
}
