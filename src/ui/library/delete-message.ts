import type { BackendInfo } from '../../engine/api/contract'
import { backendName } from '../format'

type Deleted = { title: string; wasRunning: boolean; forks: number; staysInAudit?: boolean; backend?: BackendInfo }

/** Says what was deleted, and names each place that still holds its words. */
export function deleteMessage({ title, wasRunning, forks, staysInAudit, backend }: Deleted): string {
  const sentences = [
    `${wasRunning ? 'Stopped and deleted' : 'Deleted'} “\u2068${title}\u2069”.`,
    staysInAudit && 'The audit keeps its prompts and answers.',
    backend?.can.keepsHistory && !backend.suggestions && `${backendName(backend)} keeps its own copy.`,
    forks > 0 && (forks === 1 ? 'Its fork stays.' : `Its ${forks} forks stay.`),
  ]
  return sentences.filter(Boolean).join(' ')
}
