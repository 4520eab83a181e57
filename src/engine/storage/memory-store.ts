import type { Store } from './store'

export function createMemoryStore(files = new Map<string, string | Uint8Array>()): Store {
  const stamps = new Map<string, number>()
  const stampOf = (path: string): string => `${files.get(path)?.length}:${stamps.get(path) ?? 0}`
  function set(path: string, data: string | Uint8Array | undefined): void {
    if (data === undefined) throw new Error('there is no such file')
    files.set(path, data)
    stamps.set(path, (stamps.get(path) ?? 0) + 1)
  }
  function textIn(path: string): string {
    const data = files.get(path) ?? ''
    return typeof data === 'string' ? data : new TextDecoder().decode(data)
  }
  const within = (folder: string): string[] => [...files.keys()].filter((path) => path.startsWith(`${folder}/`))

  return {
    list: async (folder) =>
      within(folder)
        .map((path) => ({ name: path.slice(folder.length + 1), stamp: stampOf(path) }))
        .filter(({ name }) => !name.includes('/')),
    stamp: async (path) => (files.has(path) ? stampOf(path) : undefined),
    async *readText(path, from = 0) {
      const text = textIn(path)
      if (text.length > from) yield { text: text.slice(from), end: text.length }
    },
    async append(path, text, knownEnd = 0) {
      const before = textIn(path)
      if (before.length < knownEnd) throw new Error('another program has shortened its file')
      set(path, before + text)
      return before.length + text.length
    },
    async read(path) {
      const data = files.get(path)
      return typeof data === 'string' ? new TextEncoder().encode(data) : data
    },
    write: async (path, data) => set(path, data),
    async move(from, to) {
      set(to, files.get(from))
      files.delete(from)
    },
    copy: async (from, to) => set(to, files.get(from)),
    async remove(path) {
      for (const name of [path, ...within(path)]) files.delete(name)
    },
    async sync() {},
  }
}
