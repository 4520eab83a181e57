import MiniSearch, { type SearchResult } from 'minisearch'
import { withTimeout } from '../../backends/with-timeout'
import { toArray } from '../../transcript/list'
import { EMPTY_TRANSCRIPT, type Exchange, type Transcript } from '../../transcript/model'
import { reduceAll } from '../../transcript/reduce'
import type { SearchHit, SearchPlace, SearchResults } from '../contract'
import type { Conversations } from '../conversations'
import { isDeleted } from '../header'
import { type Header, isEvent, parseRecords } from '../log'
import type { Services } from '../services'
import { documentOf, type SearchDocument } from './documents'
import { snippetOf } from './snippet'
import { matchesStarts, wordsOf } from './words'

/** In the order of the results. */
const PLACES: SearchPlace[] = ['answer', 'title', 'prompt', 'activity']
const MOST = { hits: 40, ofOneConversation: 3, words: 12 }
/** A query waits this long for the index, and then answers with what there is. */
const PATIENCE_MS = 50
/** In the static build the index shares the page's thread. */
const EXCHANGES_A_TASK = 25
const UNSEARCHED = /^\{"type":"(frame|file|meta)"/

/** The place that holds the most of the query's words. */
function placeOf({ match }: SearchResult, words: readonly string[]): SearchPlace {
  const terms = Object.entries(match)
  const counts = PLACES.map(
    (place) => words.filter((word) => terms.some(([term, at]) => term.startsWith(word) && at.includes(place))).length,
  )
  return PLACES[counts.indexOf(Math.max(...counts))] as SearchPlace
}

/** An index in memory. It is built from the logs by the first query, and each later one takes in what has changed. */
export class Search {
  private readonly index = new MiniSearch<SearchDocument>({
    idField: 'key',
    fields: PLACES,
    tokenize: (text, field) => (field === 'activity' ? [...new Set(wordsOf(text, true))] : wordsOf(text, true)),
    processTerm: (term) => term,
  })
  private readonly documents = new Map<string, SearchDocument>()
  private readonly known = new Map<string, { title: string; size: number }>()
  private readonly current = new WeakSet<Exchange>()
  private readonly stale = new Set<string>()
  private readonly services: Services
  private readonly conversations: Conversations
  private reading?: Promise<void>
  private unindexed = 0

  constructor(services: Services, conversations: Conversations) {
    this.services = services
    this.conversations = conversations
    services.changes.listen((id) => id !== undefined && this.stale.add(id))
    services.store.sharing?.watch((id) => this.stale.add(id))
  }

  async query(text: string): Promise<SearchResults> {
    const headers = await this.conversations.catalog.all()
    this.reading ??= this.catchUp(headers).finally(() => {
      this.reading = undefined
    })
    await withTimeout(PATIENCE_MS, this.reading)
    const words = [...new Set(wordsOf(text))].slice(0, MOST.words)
    const hits: SearchHit[] = []
    const shown = new Map<string, number>()
    let more = false
    for (const result of this.ranked(words)) {
      const document = this.documents.get(result.id) as SearchDocument
      const { id, exchange, at } = document
      const header = headers.get(id)
      if (!header || isDeleted(header)) continue
      const count = shown.get(id) ?? 0
      more ||= count === MOST.ofOneConversation || hits.length === MOST.hits
      if (hits.length === MOST.hits) break
      if (count === MOST.ofOneConversation) continue
      shown.set(id, count + 1)
      const place = placeOf(result, words)
      hits.push({
        id,
        title: header.title,
        exchange,
        at: at || header.updatedAt,
        place,
        ...snippetOf(document[place], words),
      })
    }
    return { hits, more, unindexed: this.unindexed }
  }

  /** A place at a time, so that a common word, which fills the list from answers alone, costs no more than that. */
  private *ranked(words: readonly string[]): Generator<SearchResult> {
    const seen = new Set<string>()
    for (const fields of [['answer'], ['title'], ['prompt'], PLACES]) {
      const options = { fields, prefix: matchesStarts, tokenize: () => [...words] }
      for (const result of this.index.search('', { ...options, combineWith: 'AND' })) {
        if (!seen.has(result.id)) yield result
        seen.add(result.id)
      }
    }
  }

  private async catchUp(headers: ReadonlyMap<string, Header>): Promise<void> {
    const due = [...headers.values()]
      .filter(({ id, title }) => this.stale.has(id) || this.known.get(id)?.title !== title)
      .sort((a, b) => b.updatedAt - a.updatedAt)
    this.unindexed = due.length
    for (const header of due) {
      this.stale.delete(header.id)
      const transcript = isDeleted(header) ? undefined : await this.read(header.id).catch(() => undefined)
      await this.take(header, transcript ?? EMPTY_TRANSCRIPT)
      this.unindexed--
    }
  }

  private async read(id: string): Promise<Transcript> {
    const opened = await this.conversations.peek(id)
    if (opened && !this.services.store.sharing) return opened.transcript
    const lines = (await this.services.store.read(id))?.text.split('\n').slice(1) ?? []
    const { records } = parseRecords(lines.filter((line) => !UNSEARCHED.test(line)))
    return reduceAll(EMPTY_TRANSCRIPT, records.filter(isEvent))
  }

  private async take({ id, title }: Header, transcript: Transcript): Promise<void> {
    for (let index = transcript.size; index < (this.known.get(id)?.size ?? 0); index++) this.drop(`${id}:${index}`)
    for (const exchange of toArray(transcript)) {
      if (exchange.index > 0 && this.current.has(exchange) && this.documents.has(`${id}:${exchange.index}`)) continue
      this.current.add(exchange)
      const document = documentOf(id, title, exchange)
      const old = this.documents.get(document.key)
      if (old && PLACES.every((place) => old[place] === document[place])) continue
      this.drop(document.key)
      this.index.add(document)
      this.documents.set(document.key, document)
      if ((exchange.index + 1) % EXCHANGES_A_TASK === 0) await new Promise((resolve) => setTimeout(resolve))
    }
    this.known.set(id, { title, size: transcript.size })
  }

  private drop(key: string): void {
    const document = this.documents.get(key)
    if (document) this.index.remove(document)
    this.documents.delete(key)
  }
}
