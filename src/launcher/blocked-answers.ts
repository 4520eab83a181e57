import { appendFile, readFile, rename, writeFile } from 'node:fs/promises'
import type { AuditLine } from '../engine/audit/digest'
import { fieldsOf } from '../engine/audit/digest'
import type { BlockedAnswers } from '../engine/audit/store'

/** If a hook began an exchange, then the exchange before it was blocked. */
async function blockedIn(lines: AsyncIterable<AuditLine[]>): Promise<string[]> {
  const ids: string[] = []
  for await (const batch of lines) {
    for (const { text } of batch) {
      const id = text.includes('"stop_hook_active":true') && fieldsOf(text).exchange_id
      if (typeof id === 'string') ids.push(id.replace(/\d+$/, (number) => String(Number(number) - 1)))
    }
  }
  return ids
}

/** A file with an exchange's id on each line. One that is missing is rebuilt from what the audit itself shows. */
export function createBlockedAnswers(path: string, audit: () => AsyncIterable<AuditLine[]>): BlockedAnswers {
  let rebuilding: Promise<string> | undefined
  async function rebuild(): Promise<string> {
    const text = (await blockedIn(audit())).join('\n')
    // Insights is still right where the file cannot be written.
    await writeFile(`${path}.new`, text, { mode: 0o600 })
      .then(() => rename(`${path}.new`, path))
      .catch(() => {})
    return text
  }
  const read = (): Promise<string> =>
    readFile(path, 'utf8').catch(() => (rebuilding ??= rebuild().finally(() => (rebuilding = undefined))))
  return {
    all: async () => new Set((await read()).split(/\r?\n/).filter(Boolean)),
    async add(exchangeId) {
      await read()
      await appendFile(path, `\n${exchangeId}`, { mode: 0o600 })
    },
  }
}
