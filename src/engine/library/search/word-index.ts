import { toArray } from '../../../transcript/list'
import { EMPTY_TRANSCRIPT, type Exchange, type Transcript } from '../../../transcript/model'
import { reduce } from '../../../transcript/reduce'
import type { Registry } from '../../conversation/registry'
import { isEvent } from '../../storage/log-format'
import { logPath } from '../../storage/paths'
import { LogReader } from '../../storage/read-log'
import type { IndexedExchange, SearchDocument, SearchStore } from '../../storage/search-store'
import type { Store } from '../../storage/store'
import { documentOf } from './documents'
import { wordsOf } from './words'

/** In the static build the index shares the page's thread. */
const EXCHANGES_A_TASK = 25

/** The distinct words of a text, each with a space on both sides, so that a search is a look for a substring. */
export function wordListOf(text: string): string {
  return ` ${[...new Set(wordsOf(text, true))].join(' ')} `
}

/** Brings the search index up to date with the logs. */
export class WordIndex {
  /** The conversations that have been taken in since the start. */
  readonly known = new Set<string>()
  private readonly store: Store
  private readonly saved: SearchStore
  private readonly registry: Registry
  private readonly indexed = new WeakMap<Exchange, SearchDocument>()

  constructor(store: Store, saved: SearchStore, registry: Registry) {
    this.store = store
    this.saved = saved
    this.registry = registry
  }

  async update(id: string): Promise<void> {
    const stamp = await this.store.stamp(logPath(id))
    if (this.known.has(id) || !(await this.saved.isCurrent(id, stamp)))
      await this.saved.save(id, stamp, await this.exchangesOf(id))
    this.known.add(id)
  }

  private async exchangesOf(id: string): Promise<IndexedExchange[]> {
    const exchanges: IndexedExchange[] = []
    for (const exchange of toArray(await this.transcriptOf(id))) {
      const texts = documentOf(exchange)
      const { at, answer, prompt, activity } = texts
      const words = this.indexed.get(exchange) ?? {
        at,
        answer: wordListOf(answer),
        prompt: wordListOf(prompt),
        activity: wordListOf(activity),
      }
      this.indexed.set(exchange, words)
      if (exchanges.push({ texts, words }) % EXCHANGES_A_TASK === 0) await new Promise((resolve) => setTimeout(resolve))
    }
    return exchanges
  }

  private async transcriptOf(id: string): Promise<Transcript> {
    const open = this.registry.peek(id)
    if (open && !this.store.sharing) return open.log.transcript
    let transcript = EMPTY_TRANSCRIPT
    for await (const lines of new LogReader(this.store, id).read())
      for (const { record } of lines) if (record && isEvent(record)) transcript = reduce(transcript, record)
    return transcript
  }
}
