import { estimateTokens } from '../estimate-tokens'

type Message = {
  readonly role: 'system' | 'user' | 'assistant' | 'tool'
  readonly content: string
  readonly [field: string]: unknown
}

export type Entry = { readonly agent_name: string; readonly message: Message; readonly implicit?: true }

/** A child is added only once it has finished, so an aborted child is missing from the history. */
export type Item = { message: Entry } | { readonly sub_session: Session }

export type Session = {
  readonly id: string
  readonly createdAt: number
  readonly workingDir?: string
  readonly items: Item[]
  title: string
  toolsApproved: boolean
  allowedTools: string[]
  /** The tokens of the latest model call, not the totals. */
  tokens: { readonly input: number; readonly output: number }
  /** The size of what the next model call will read. */
  contextTokens: number
  cost: number
}

const SYSTEM_PROMPT_TOKENS = 1200

export function createSession(
  start: Pick<Session, 'id' | 'createdAt' | 'title' | 'workingDir'> & { toolsApproved?: boolean },
): Session {
  return {
    ...start,
    toolsApproved: start.toolsApproved ?? false,
    items: [],
    allowedTools: [],
    tokens: { input: 0, output: 0 },
    contextTokens: SYSTEM_PROMPT_TOKENS,
    cost: 0,
  }
}

/** Stored times have no fraction of a second. */
export function storedTime(at: number): string {
  return new Date(at).toISOString().replace(/\.\d+Z$/, 'Z')
}

export function store(session: Session, at: number, entry: Entry): void {
  session.items.push({ message: { ...entry, message: { ...entry.message, created_at: storedTime(at) } } })
  session.contextTokens += estimateTokens(entry.message.content)
}
