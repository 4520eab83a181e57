import type { ConversationSummary } from '../engine/api/contract'
import type { Engine } from '../engine/engine'
import type { Records } from './storage/team-storage'

const DAY_MS = 86_400_000

export async function retentionDays(records: Records): Promise<number | undefined> {
  return (await records.get('setting', 'retention'))?.value.days as number | undefined
}

export function setRetentionDays(records: Records, days: number | undefined): Promise<void> {
  return days === undefined
    ? records.remove('setting', 'retention')
    : records.put({ kind: 'setting', key: 'retention', person: '', value: { days } })
}

/** Deletes as the person would, so the words are erased from the audit too. */
export async function deleteOldConversations(engine: Engine, days: number | undefined): Promise<void> {
  const call = (path: string, method = 'GET'): Promise<Response> =>
    engine.fetch(new Request(`http://engine/api/v1/conversations${path}`, { method }))
  const all = (await (await call('')).json()) as ConversationSummary[]
  for (const { id, updatedAt, deleted } of all)
    if (days !== undefined && !deleted && updatedAt < Date.now() - days * DAY_MS) await call(`/${id}`, 'DELETE')
}
