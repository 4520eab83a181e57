/** `copyAt` names the backend, if it stores its own copy. */
type Deleted = { title: string; wasRunning: boolean; forks: number; staysInAudit?: boolean; copyAt?: string }

/** Says what was deleted, and names each place that still holds its words. */
export function deleteMessage({ title, wasRunning, forks, staysInAudit, copyAt }: Deleted): string {
  const sentences = [
    `${wasRunning ? 'Stopped and deleted' : 'Deleted'} “\u2068${title}\u2069”.`,
    staysInAudit && 'The audit keeps its prompts and answers.',
    copyAt && `${copyAt} keeps its own copy.`,
    forks > 0 && (forks === 1 ? 'Its fork stays.' : `Its ${forks} forks stay.`),
  ]
  return sentences.filter(Boolean).join(' ')
}
