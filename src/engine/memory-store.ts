import type { LogStore } from './log'

export function createMemoryStore(logs = new Map<string, string>()): LogStore {
  return {
    async *scan(prefix) {
      for (const [id, text] of logs)
        yield { id, lines: text.split('\n').filter((line, index) => index === 0 || line.startsWith(prefix)) }
    },
    async read(id, from = 0) {
      const text = logs.get(id)
      return text === undefined ? undefined : { text: text.slice(from), end: text.length }
    },
    async append(id, text) {
      const whole = (logs.get(id) ?? '') + text
      logs.set(id, whole)
      return whole.length
    },
    async erase(id, header) {
      logs.set(id, header)
    },
  }
}
