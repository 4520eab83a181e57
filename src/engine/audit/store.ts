import type { AuditEntry, AuditLine, Place } from './digest'
import type { AuditRecord } from './record'

/** The ids of the exchanges that a Stop hook has blocked. */
export type BlockedAnswers = { add(exchangeId: string): Promise<void>; all(): Promise<ReadonlySet<string>> }

export function blockedInMemory(): BlockedAnswers {
  const ids = new Set<string>()
  return { add: async (id) => void ids.add(id), all: async () => ids }
}

/** Reading goes oldest first, in batches small enough that memory stays flat and other work gets its turn. */
export type AuditStore = {
  /** Rejects if the record could not be stored. Appends may overlap. */
  append(record: AuditRecord): Promise<void>
  /** Which of these exchanges are recorded. */
  has(exchangeIds: Iterable<string>): Promise<Set<string>>
  /** Leaves only the figures in the records of these conversations. */
  eraseWords(conversationIds: ReadonlySet<string>): Promise<void>
  blocked: BlockedAnswers
  entries(): AsyncIterable<AuditEntry[]>
  lines(): AsyncIterable<AuditLine[]>
  /** If the audit was replaced since `place` was read, this may be any text. */
  textAt(place: Place): Promise<string>
}

/** The part of an audit that Insights and the exports read. */
export type AuditReader = Pick<AuditStore, 'entries' | 'lines' | 'textAt'> & { blocked: Pick<BlockedAnswers, 'all'> }

export async function findRecorded(
  entries: AsyncIterable<AuditEntry[]>,
  exchangeIds: Iterable<string>,
): Promise<Set<string>> {
  const wanted = new Set(exchangeIds)
  const found = new Set<string>()
  if (wanted.size === 0) return found
  for await (const batch of entries) {
    for (const { digest } of batch) if (digest && wanted.has(digest.exchangeId)) found.add(digest.exchangeId)
  }
  return found
}
