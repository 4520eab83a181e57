import { type Backend, BackendError } from '../backend'
import { within } from '../within'
import { Link, type Peer } from './link'
import { PromptRun } from './prompt-run'
import { Sessions } from './sessions'

const CANCEL_WITHIN_MS = 5000
const TIDY_WITHIN_MS = 500

export type AcpOptions = {
  /** For messages only. */
  command: string
  cwd: string
  start: () => Promise<Peer>
  /** The absolute path of a folder that a person named. Rejects if there is none. */
  findFolder: (path: string) => Promise<string>
  now: () => number
}

export function createAcpBackend({ command, cwd: home, start, findFolder, now }: AcpOptions): Backend {
  const runs = new Map<string, PromptRun>()
  const folders = new Map<string, string | undefined>()
  /** Sessions with nothing in them that the caller lacks. */
  const created = new Set<string>()
  let started: Promise<Sessions> | undefined
  let current: Sessions | undefined
  let closed = false

  async function launch(): Promise<Sessions> {
    const link = new Link(await start(), command)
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
    if (
      !last ||
      (await within(
        CANCEL_WITHIN_MS,
        last.over.then(() => true),
      ))
    )
      return
    if (runs.size > 1)
      throw new BackendError(
        'busy',
        'The agent has not yet stopped its last run. Try again once its other conversations rest.',
      )
    await last.link.close()
    await last.over
  }

  const folderOf = (sessionId: string, cwd?: string): string => cwd ?? folders.get(sessionId) ?? home

  return {
    protocol: 'acp',
    async check() {
      await connect()
    },

    async *run({ sessionId, text, cwd, settings }, signal) {
      await awaitRest(sessionId)
      const sessions = await connect()
      const session = await sessions.open(sessionId, folderOf(sessionId, cwd))
      if (!session.prompted) await session.restore(settings?.all ?? {})
      await session.choose(settings?.changed ?? {})
      signal.throwIfAborted()
      session.prompted = true
      const run = new PromptRun(sessions.link, session, text, now)
      runs.set(sessionId, run)
      void run.over.then(() => runs.delete(sessionId))
      yield* run.entries(signal)
    },

    async reply(sessionId, ask, reply) {
      const run = runs.get(sessionId)
      if (!run) throw new BackendError('reply_lost', 'The agent no longer waits for this reply.')
      run.reply(ask.id, reply)
    },

    async offer({ sessionId, cwd }) {
      const sessions = await connect()
      const session =
        sessionId === undefined ? sessions.preview(home) : sessions.open(sessionId, folderOf(sessionId, cwd))
      return (await session).offer()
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

    async close() {
      closed = true
      await within(TIDY_WITHIN_MS, current?.tidy())
      await current?.link.close()
    },
  }
}
