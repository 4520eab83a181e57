import type { Answer } from '../scenario'

type Resume = { readonly confirmation: string; readonly reason?: string; readonly tool_name?: string }
type Elicited = { readonly action: string; readonly content?: Answer }

const VERBS = new Set(['approve', 'approve-tool', 'approve-session', 'approve-safe', 'approve-safer', 'reject'])

/** What one run is waiting for. */
export type Asks = {
  nextResume(): Promise<Resume>
  /** Names no call, so it goes to the oldest waiter. With none, or with an unknown verb, it is lost. */
  resume(reply: Resume): void
  elicit(id: string): Promise<Elicited>
  /** Whether a request matched. Without an id, one does only while it is the only one. */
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
