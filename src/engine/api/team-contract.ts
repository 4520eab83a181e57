import type { AgentEvent } from '../../transcript/events'

/* The bodies of the team server's own routes. docs/team.md describes them. */

export type TeamLimits = { runs: number; requestsPerMinute: number; storageMB: number }

export type Me = {
  email: string
  isAdmin: boolean
  admins: readonly string[]
  /** False behind a proxy, which holds the session. */
  canSignOut: boolean
  limits: TeamLimits
  storedBytes: number
  /** A conversation is deleted this many days after its last prompt. */
  retentionDays?: number
  keepsDeletedInAudit: boolean
}

export type TokenSummary = { id: string; name: string; createdAt: number; expiresAt: number }
/** `token` is given only once, when it is made. */
export type NewToken = TokenSummary & { token: string }

/** `id` is the last part of the address `/s/ID`. It is absent while the conversation is not shared. */
export type Share = { id?: string }
/** `stamp` changes when the conversation does. `events` is left out if the reader has given that stamp. */
export type SharedConversation = { owner: string; stamp: string; title?: string; events?: AgentEvent[] }

export type Member = { email: string; lastSeenAt: number; isAllowed: boolean }
