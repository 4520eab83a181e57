import { type Backend, BackendError, type RunInput } from '../backend'
import { withTimeout } from '../with-timeout'
import { Link, type Peer } from './link'
import { logIn, loginsOf } from './login'
import { PromptRun } from './prompt-run'
import type { Session } from './session'
import { type SessionOptions, Sessions } from './sessions'

const CANCEL_WITHIN_MS = 5000
const TIDY_WITHIN_MS = 500
/** Closing a session also ends what it runs in the background, so this is generous. */
const IDLE_MS = 30 * 60_000

export type AcpOptions = SessionOptions & {
  /** For messages, which are logged. The command itself can hold a secret. */
  name: string
  cwd: string
  start: () => Promise<Peer>
  /** The absolute path of a folder that a person named. Rejects if there is none. */
  findFolder: (path: string) => Promise<string>
  now: () => number
  /** A session is closed once it has not been used for this long, and is opened again when it is needed. */
  idleMs?: number
}

export function createAcpBackend(options: AcpOptions): Backend {
  const { name, cwd: home, start, findFolder, now, idleMs = IDLE_MS } = options
  const runs = new Map<string, PromptRun>()
  /** Sessions whose settings are being changed for a prompt. */
  const preparing = new Map<string, Promise<Session>>()
  /** Sessions that are being replayed for a fork. A prompt waits for that. */
  const forks = new Map<string, Promise<unknown>>()
  const folders = new Map<string, string | undefined>()
  /** Sessions with nothing in them that the caller lacks. */
  const created = new Set<string>()
  /** Sessions that have had no prompt. An agent may not have stored one yet, and could not open it again. */
  const unprompted = new Set<string>()
  const idleTimers = new Map<string, ReturnType<typeof setTimeout>>()
  let started: Promise<Sessions> | undefined
  let current: Sessions | undefined
  let closed = false

  async function launch(): Promise<Sessions> {
    const link = new Link(await start(), name)
    current = new Sessions(link, options)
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

  function closeWhenIdle(sessionId: string): void {
    clearTimeout(idleTimers.get(sessionId))
    function close(): void {
      idleTimers.delete(sessionId)
      const isInUse = runs.has(sessionId) || preparing.has(sessionId) || unprompted.has(sessionId)
      if (!isInUse && current?.link.isOpen) current.close(sessionId).catch(() => {})
    }
    if (!closed) idleTimers.set(sessionId, setTimeout(close, idleMs))
  }

  async function prepare({ sessionId, cwd, settings }: RunInput): Promise<Session> {
    await awaitRest(sessionId)
    await forks.get(sessionId)?.catch(() => {})
    const session = await (await connect()).open(sessionId, folderOf(sessionId, cwd))
    if (!session.prompted) await session.restore(settings?.all ?? {})
    await session.choose(settings?.changed ?? {})
    return session
  }

  return {
    protocol: 'acp',
    runsHere: true,
    home,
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
      unprompted.delete(sessionId)
      void run.over.then(() => {
        runs.delete(sessionId)
        closeWhenIdle(sessionId)
      })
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
      closeWhenIdle(sessionId)
      return (await (await connect()).open(sessionId, folderOf(sessionId, cwd))).offer(settings)
    },

    async create({ cwd: named }) {
      const cwd = named === undefined ? home : await findFolder(named)
      const { id } = await (await connect()).create(cwd)
      folders.set(id, cwd)
      created.add(id)
      unprompted.add(id)
      return { id, cwd }
    },

    async fork(sessionId, earlierPrompts, cwd) {
      // The session's history has to be replayed, and a live run would take that for its own updates.
      if (runs.has(sessionId) || preparing.has(sessionId))
        throw new BackendError('busy', 'This agent can fork only between runs. Wait for it, or press Stop.')
      const folder = folderOf(sessionId, cwd)
      const forking = (await connect()).fork(sessionId, folder, earlierPrompts)
      forks.set(sessionId, forking)
      const id = await forking.finally(() => forks.delete(sessionId))
      folders.set(id, folder)
      created.add(id)
      closeWhenIdle(sessionId)
      return { id }
    },

    logins: async () => loginsOf((await connect()).link),
    logIn: async (method) => logIn((await connect()).link, method),

    async list() {
      const listed = await (await connect()).list()
      for (const { id, cwd } of listed) folders.set(id, cwd)
      return listed
    },

    // A replay cannot be lined up with our log: it drops commands, and shows a hook's words as prompts.
    async load(sessionId, knownPrompts) {
      if (knownPrompts.length > 0 || created.has(sessionId) || runs.has(sessionId)) return []
      closeWhenIdle(sessionId)
      const events = await (await connect()).history(sessionId, folderOf(sessionId))
      return events.map((event) => ({ at: 0, ...event }))
    },

    async release(sessionId) {
      await withTimeout(CANCEL_WITHIN_MS, runs.get(sessionId)?.over)
      if (current?.link.isOpen) await current.close(sessionId)
    },

    async close() {
      closed = true
      for (const timer of idleTimers.values()) clearTimeout(timer)
      await withTimeout(TIDY_WITHIN_MS, current?.tidy())
      await current?.link.close()
    },
  }
}
