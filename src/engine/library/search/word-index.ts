import { toArray } from '../../../transcript/list'
import { EMPTY_TRANSCRIPT, type Exchange, type Transcript } from '../../../transcript/model'
import { reduce } from '../../../transcript/reduce'
import type { Registry } from '../../conversation/registry'
import { isEvent } from '../../storage/log-format'
import { logPath, searchPath } from '../../storage/paths'
import { LogReader } from '../../storage/read-log'
import { linesIn, readWholeText, type Store } from '../../storage/store'
import { documentOf, type SearchDocument } from './documents'
import { wordsOf } from './words'

/** Change it whenever a saved index would be wrong for this code. */
const VERSION = 1
/** In the static build the index shares the page's thread. */
const EXCHANGES_A_TASK = 25

/** The distinct words of a text, each with a space on both sides, so that a search is a look for a substring. */
export function wordListOf(text: string): string {
  return ` ${[...new Set(wordsOf(text, true))].join(' ')} `
}

/** The first line of a conversation's file. Each exchange's texts follow on a line of their own, for snippets. */
type Head = { version: number; stamp?: string; exchanges: SearchDocument[] }

/** The words of each conversation, by exchange. Each has a file, which is good for as long as its log is unchanged. */
export class WordIndex {
  /** By conversation. Each document here holds word lists in place of its texts. */
  readonly words = new Map<string, readonly SearchDocument[]>()
  private readonly store: Store
  private readonly registry: Registry
  private readonly indexed = new WeakMap<Exchange, SearchDocument>()
  /** The texts of the conversations whose file could not be written. */
  private readonly unsaved = new Map<string, string[]>()

  constructor(store: Store, registry: Registry) {
    this.store = store
    this.registry = registry
  }

  async update(id: string): Promise<void> {
    const { store } = this
    const stamp = await store.stamp(logPath(id))
    const saved = this.words.has(id) ? undefined : await this.readHead(id)
    if (saved?.version === VERSION && saved.stamp === stamp) return void this.words.set(id, saved.exchanges)
    const head: Head = { version: VERSION, stamp, exchanges: [] }
    const lines: string[] = []
    for (const exchange of toArray(await this.transcriptOf(id))) {
      const document = documentOf(exchange)
      const { at, answer, prompt, activity } = document
      const words = this.indexed.get(exchange) ?? {
        at,
        answer: wordListOf(answer),
        prompt: wordListOf(prompt),
        activity: wordListOf(activity),
      }
      this.indexed.set(exchange, words)
      head.exchanges.push(words)
      if (lines.push(JSON.stringify(document)) % EXCHANGES_A_TASK === 0)
        await new Promise((resolve) => setTimeout(resolve))
    }
    this.words.set(id, head.exchanges)
    this.unsaved.delete(id)
    await store
      .write(searchPath(id), `${[JSON.stringify(head), ...lines].join('\n')}\n`)
      .catch(() => this.unsaved.set(id, lines))
  }

  private async readHead(id: string): Promise<Head | undefined> {
    try {
      for await (const { text } of this.store.readText(searchPath(id)))
        return JSON.parse(text.slice(0, text.indexOf('\n'))) as Head
    } catch {
      // A damaged file is written again.
    }
    return undefined
  }

  private async transcriptOf(id: string): Promise<Transcript> {
    const open = this.registry.peek(id)
    if (open && !this.store.sharing) return open.log.transcript
    let transcript = EMPTY_TRANSCRIPT
    for await (const lines of new LogReader(this.store, id).read())
      for (const { record } of lines) if (record && isEvent(record)) transcript = reduce(transcript, record)
    return transcript
  }

  /** A function that gives the texts of one exchange, by its index. */
  async textsOf(id: string): Promise<(index: number) => SearchDocument | undefined> {
    const lines = this.unsaved.get(id) ?? linesIn(await readWholeText(this.store, searchPath(id))).slice(1)
    return (index) => (lines[index] ? (JSON.parse(lines[index]) as SearchDocument) : undefined)
  }

  async remove(id: string): Promise<void> {
    this.words.delete(id)
    this.unsaved.delete(id)
    await this.store.remove(searchPath(id))
  }
}
