import type { LogStore } from './log'

export function createMemoryStore(logs = new Map<string, string>()): LogStore {
  return {
    async *scan(prefix) {
      for (const text of logs.values())
        yield text.split('\n').filter((line, index) => index === 0 || line.startsWith(prefix))
    },
    read: async (id) => logs.get(id),
    append: async (id, text) => void logs.set(id, (logs.get(id) ?? '') + text),
  }
}
