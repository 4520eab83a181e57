import { isDeleted, listedHeader } from './header'
import { type Header, META_PREFIX } from './log-format'
import { CATALOG, idInLogPath, LOGS, logPath } from './paths'
import { readJsonFile, type Store } from './store'

/** Change it whenever a saved catalog would be wrong for this code. */
const VERSION = 1

/** `stamp` is that of the log which `header` was read from. It is empty for a header that is newer than its log. */
type Entry = { stamp: string; header: Header }

export type CatalogHost = {
  /** An open conversation's header is newer than its log's. */
  isOpen(id: string): boolean
  onChange(header: Header, before?: Header): void
}

/** Reads the first line and the `meta` lines, without parsing the rest. */
async function readHeader(store: Store, id: string): Promise<Header | undefined> {
  const lines: string[] = []
  for await (const { text } of store.readText(logPath(id))) {
    const lineAt = (start: number): string => text.slice(start, text.indexOf('\n', start) >>> 0)
    if (lines.length === 0) lines.push(lineAt(0))
    for (let at = text.indexOf(META_PREFIX); at >= 0; at = text.indexOf(META_PREFIX, at + 1))
      if (at === 0 || text[at - 1] === '\n') lines.push(lineAt(at))
  }
  return lines.length > 0 ? listedHeader(id, lines) : undefined
}

/** The header of every stored conversation. It is saved as an index, so that a start reads only the logs that have changed. */
export class Catalog {
  private readonly store: Store
  private readonly host: CatalogHost
  private readonly entries = new Map<string, Entry>()
  private scanning?: Promise<void>
  private saving: Promise<void> = Promise.resolve()

  constructor(store: Store, host: CatalogHost) {
    this.store = store
    this.host = host
  }

  /** `known` and `get` do not wait for the store to be scanned. */
  known(): Header[] {
    return [...this.entries.values()].map(({ header }) => header)
  }

  get(id: string): Header | undefined {
    return this.entries.get(id)?.header
  }

  async all(): Promise<Header[]> {
    this.scanning ??= this.scan()
    await this.scanning
    return this.known()
  }

  async undeleted(): Promise<Header[]> {
    return (await this.all()).filter((header) => !isDeleted(header))
  }

  set(header: Header): void {
    const before = this.get(header.id)
    this.entries.set(header.id, { stamp: '', header })
    this.host.onChange(header, before)
  }

  /** Another engine has written to the store. */
  invalidate(): void {
    this.scanning = undefined
  }

  private async scan(): Promise<void> {
    const { store, entries } = this
    const file =
      entries.size === 0 || !store.sharing
        ? await readJsonFile<{ version: number; entries: Entry[] }>(store, CATALOG)
        : undefined
    const saved = new Map(file?.version === VERSION ? file.entries.map((entry) => [entry.header.id, entry]) : [])
    let hasRead = false
    for (const { name, stamp } of await store.list(LOGS).catch(() => [])) {
      const id = idInLogPath(`${LOGS}/${name}`)
      if (id === undefined || entries.get(id)?.stamp === stamp) continue
      const isCurrent = saved.get(id)?.stamp === stamp
      hasRead ||= !isCurrent
      const before = entries.get(id)
      const header = isCurrent ? saved.get(id)?.header : await readHeader(store, id).catch(() => undefined)
      const isNewer = entries.get(id) !== before || (before && this.host.isOpen(id))
      if (header && !isNewer) entries.set(id, { stamp, header })
    }
    if (hasRead && !store.sharing) void this.save()
  }

  /** `isFlushed` if every header is in its log, as at a clean stop. The index is only a cache, so this never rejects. */
  save(isFlushed = false): Promise<void> {
    const { store, entries } = this
    const write = async (): Promise<void> => {
      for (const [id, entry] of isFlushed && !store.sharing ? entries : [])
        entry.stamp ||= (await store.stamp(logPath(id))) ?? ''
      const stamped = [...entries.values()].filter(({ stamp }) => stamp)
      if (stamped.length > 0) await store.write(CATALOG, JSON.stringify({ version: VERSION, entries: stamped }))
      else await store.remove(CATALOG)
    }
    this.saving = this.saving.then(write).catch(() => {})
    return this.saving
  }
}
