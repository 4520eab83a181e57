import type { Answer } from '../scenario'

type Resume = { readonly confirmation: string; readonly reason?: string; readonly tool_name?: string }
type Elicited = { readonly action: string; readonly content?: Answer }

const VERBS = new Set(['approve', 'approve-tool', 'approve-session', 'approve-safe', 'approve-safer', 'reject'])

/** What one run is waiting for. */
export type Asks = {
  nextResume(): Promise<Resume>
  /** A resume names no call, so the oldest waiting call gets it. It is dropped if none waits, or if its verb is unknown. */
  resume(reply: Resume): void
  elicit(id: string): Promise<Elicited>
  /** Says whether a waiting request matched. A reply without an id matches only if exactly one request waits. */
  answer(id: string | undefined, reply: Elicited): boolean
}

export function createAsks(): Asks {
  const waiters: ((reply: Resume) => void)[] = []
  const requests = new Map<string, (reply: Elicited) => void>()
  return {
    nextResume: () => new Promise((resolve) => waiters.push(resolve)),
    resume(reply) {
      if (VERBS.has(reply.confirmation)) waiters.shift()?.(reply)
    },
    elicit: (id) => new Promise((resolve) => requests.set(id, resolve)),
    answer(id, reply) {
      const key = id || (requests.size === 1 ? [...requests.keys()][0] : undefined)
      if (key === undefined) return false
      requests.get(key)?.(reply)
      return requests.delete(key)
    },
  }
}
