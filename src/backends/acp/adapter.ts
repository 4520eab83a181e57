import { type Backend, BackendError, type RunInput } from '../backend'
import { withTimeout } from '../with-timeout'
import { Link, type Peer } from './link'
import { PromptRun } from './prompt-run'
import type { Session } from './session'
import { Sessions } from './sessions'

const CANCEL_WITHIN_MS = 5000
const TIDY_WITHIN_MS = 500

export type AcpOptions = {
  /** For messages, which are logged. The command itself can hold a secret. */
  name: string
  cwd: string
  start: () => Promise<Peer>
  /** The absolute path of a folder that a person named. Rejects if there is none. */
  findFolder: (path: string) => Promise<string>
  now: () => number
}

export function createAcpBackend({ name, cwd: home, start, findFolder, now }: AcpOptions): Backend {
  const runs = new Map<string, PromptRun>()
  /** Sessions whose settings are being changed for a prompt. */
  const preparing = new Map<string, Promise<Session>>()
  const folders = new Map<string, string | undefined>()
  /** Sessions with nothing in them that the caller lacks. */
  const created = new Set<string>()
  let started: Promise<Sessions> | undefined
  let current: Sessions | undefined
  let closed = false

  async function launch(): Promise<Sessions> {
    const link = new Link(await start(), name)
    current = new Sessions(link)
    const sessions = current
    try {
      if (closed) await link.close()
      await link.greet()
      return sessions
    } catch (error) {
      void link.close()
      throw error
    }
  }

  function connect(): Promise<Sessions> {
    if (closed) return Promise.reject(new BackendError('closed', 'Upshot is shutting down.'))
    if (started && current?.link.isOpen !== false) return started
    current = undefined
    started = launch()
    started.catch(() => {
      if (!current) started = undefined
    })
    return started
  }

  /** ACP's updates do not name their prompt, so a cancelled one must be over before the next begins. */
  async function awaitRest(sessionId: string): Promise<void> {
    const last = runs.get(sessionId)
    const rested = last?.over.then(() => true)
    if (!last || (await withTimeout(CANCEL_WITHIN_MS, rested))) return
    if (runs.size > 1)
      throw new BackendError(
        'busy',
        'The agent has not yet stopped its last run. Try again once its other conversations rest.',
      )
    await last.link.close()
    await last.over
  }

  const folderOf = (sessionId: string, cwd?: string): string => cwd ?? folders.get(sessionId) ?? home

  async function prepare({ sessionId, cwd, settings }: RunInput): Promise<Session> {
    await awaitRest(sessionId)
    const session = await (await connect()).open(sessionId, folderOf(sessionId, cwd))
    if (!session.prompted) await session.restore(settings?.all ?? {})
    await session.choose(settings?.changed ?? {})
    return session
  }

  return {
    protocol: 'acp',
    runsHere: true,
    async check() {
      await connect()
    },

    async *run(input, signal) {
      const { sessionId } = input
      const prepared = prepare(input)
      preparing.set(sessionId, prepared)
      const session = await prepared.finally(() => preparing.delete(sessionId))
      signal.throwIfAborted()
      session.prompted = true
      const run = new PromptRun(session, input, now)
      runs.set(sessionId, run)
      void run.over.then(() => runs.delete(sessionId))
      yield* run.entries(signal)
    },

    async reply(sessionId, ask, reply) {
      const run = runs.get(sessionId)
      if (!run) throw new BackendError('reply_lost', 'The agent no longer waits for this reply.')
      run.reply(ask.id, reply)
    },

    async offer({ sessionId, cwd, settings }) {
      if (sessionId === undefined) return (await (await connect()).preview(home)).offer()
      await preparing.get(sessionId)?.catch(() => {})
      return (await (await connect()).open(sessionId, folderOf(sessionId, cwd))).offer(settings)
    },

    async create({ cwd: named }) {
      const cwd = named === undefined ? home : await findFolder(named)
      const { id } = await (await connect()).create(cwd)
      folders.set(id, cwd)
      created.add(id)
      return { id, cwd }
    },

    async list() {
      const listed = await (await connect()).list()
      for (const { id, cwd } of listed) folders.set(id, cwd)
      return listed
    },

    // A replay cannot be lined up with our log: it drops commands, and shows a hook's words as prompts.
    async load(sessionId, knownPrompts) {
      if (knownPrompts.length > 0 || created.has(sessionId) || runs.has(sessionId)) return []
      const events = await (await connect()).history(sessionId, folderOf(sessionId))
      return events.map((event) => ({ at: 0, ...event }))
    },

    async release(sessionId) {
      await withTimeout(CANCEL_WITHIN_MS, runs.get(sessionId)?.over)
      if (current?.link.isOpen) await current.close(sessionId)
    },

    async close() {
      closed = true
      await withTimeout(TIDY_WITHIN_MS, current?.tidy())
      await current?.link.close()
    },
  }
}
