import { type Backend, BackendError, type Entry } from '../../backends/backend'
import type { Records } from '../storage/team-storage'

/** A shorter id may be a counter, which a restarted backend gives to someone else. Its owner is not cached. */
const UNIQUE_LENGTH = 16
/** These say nothing about any session. Every other method is checked, so one that is added later is checked too. */
const UNCHECKED = new Set<string | symbol>(['check', 'agents', 'buildHistory', 'close'])
const STREAMING = new Set<string | symbol>(['run', 'rejoin'])

type Method = (...args: unknown[]) => unknown

export const sessionKey = (backendId: string, sessionId: string): string => JSON.stringify([backendId, sessionId])

function sessionIn(argument: unknown): string | undefined {
  const id = typeof argument === 'string' ? argument : (argument as { sessionId?: unknown } | undefined)?.sessionId
  return typeof id === 'string' ? id : undefined
}

/** One person's view of a backend that the team shares. It lists and reaches only that person's sessions. */
export function ownedBackend(backend: Backend, backendId: string, person: string, records: Records): Backend {
  const known = new Set<string>()
  const recordOf = (id: string): Parameters<Records['put']>[0] => ({
    kind: 'session',
    key: sessionKey(backendId, id),
    person,
    value: {},
  })

  async function isOwn(id: string | undefined, mayClaim = false): Promise<boolean> {
    if (id === undefined || known.has(id)) return id !== undefined
    const owner = mayClaim
      ? await records.add(recordOf(id))
      : (await records.get('session', sessionKey(backendId, id)))?.person
    if (owner === person && id.length >= UNIQUE_LENGTH) known.add(id)
    return owner === person
  }
  async function requireOwn(id: string | undefined, mayClaim = false): Promise<void> {
    if (!(await isOwn(id, mayClaim)))
      throw new BackendError('unknown_session', 'You have no such session on this backend. Start a new conversation.')
  }
  async function claimed(made: unknown): Promise<unknown> {
    await records.put(recordOf((made as { id: string }).id))
    return made
  }

  function guarded(name: string | symbol, call: Method): Method {
    if (name === 'create') return async (...args) => claimed(await call(...args))
    if (name === 'offer')
      return async (about) =>
        call((await isOwn(sessionIn(about))) ? about : { ...(about as object), sessionId: undefined })
    if (name === 'list')
      return async () => {
        const own = new Set((await records.list('session', person)).map(({ key }) => key))
        return ((await call()) as { id: string }[]).filter(({ id }) => own.has(sessionKey(backendId, id)))
      }
    if (STREAMING.has(name))
      return async function* (...args) {
        // Where the backend makes no sessions, the engine has chosen a random id, which the first run claims.
        await requireOwn(sessionIn(args[0]), backend.create === undefined)
        yield* call(...args) as AsyncIterable<Entry>
      }
    return async (...args) => {
      await requireOwn(sessionIn(args[0]))
      return name === 'fork' ? claimed(await call(...args)) : call(...args)
    }
  }

  // A backend gains methods once its protocol is known, so they are looked up at each use.
  return new Proxy(backend, {
    get(target, name) {
      const value: unknown = Reflect.get(target, name)
      if (typeof value !== 'function') return value
      const call = (value as Method).bind(target)
      return UNCHECKED.has(name) ? call : guarded(name, call)
    },
  })
}
