import { withTimeout } from '../../../backends/with-timeout'
import type { SearchHit, SearchPlace, SearchResults } from '../../api/contract'
import type { Registry } from '../../conversation/registry'
import type { Services } from '../../conversation/services'
import type { Header } from '../../storage/log-format'
import { idInLogPath } from '../../storage/paths'
import { createFileSearchStore, type SearchStore } from '../../storage/search-store'
import { snippetOf } from './snippet'
import { WordIndex, wordListOf } from './word-index'
import { matchesStarts, wordsOf } from './words'

/** In the order of the results. */
const PLACES: SearchPlace[] = ['answer', 'title', 'prompt', 'activity']
const MOST = { hits: 40, ofOneConversation: 3, words: 12 }
/** A query waits this long for the index, and then answers with what there is. */
const PATIENCE_MS = 50
const READS_AT_ONCE = 4

/** `rank` is lower for a better match. */
type Match = { header: Header; index: number; at: number; place: SearchPlace; rank: number }

/** The place that holds the most of the words. Nothing unless each word is in some place. */
function matchIn(
  lists: readonly string[],
  needles: readonly string[],
): { place: SearchPlace; rank: number } | undefined {
  const counts = PLACES.map(() => 0)
  for (const needle of needles) {
    const found = lists.flatMap((list, at) => (list.includes(needle) ? at : []))
    if (found.length === 0) return undefined
    for (const at of found) counts[at] = (counts[at] ?? 0) + 1
  }
  const most = Math.max(...counts)
  const best = counts.indexOf(most)
  const isWhole = needles.every((needle) => lists[best]?.includes(`${needle.trimEnd()} `))
  return {
    place: PLACES[best] as SearchPlace,
    rank: 2 * (most === needles.length ? best : PLACES.length - 1) + Number(!isWhole),
  }
}

/** Searches all conversations. The first query loads the index, and each later one takes in what has changed. */
export class Search {
  private readonly index: WordIndex
  private readonly saved: SearchStore
  private readonly registry: Registry
  private readonly stale = new Set<string>()
  private readonly titleWords = new WeakMap<Header, string>()
  private updating?: Promise<void>
  private unindexed = 0

  constructor({ store, changes, searchStore }: Services, registry: Registry) {
    this.saved = searchStore ?? createFileSearchStore(store)
    this.index = new WordIndex(store, this.saved, registry)
    this.registry = registry
    changes.listen((id) => id !== undefined && this.stale.add(id))
    store.sharing?.watch((path) => this.stale.add(idInLogPath(path) ?? ''))
  }

  async query(text: string): Promise<SearchResults> {
    const headers = await this.registry.catalog.undeleted()
    this.updating ??= this.update(headers).finally(() => {
      this.updating = undefined
    })
    await withTimeout(PATIENCE_MS, this.updating)
    const { unindexed } = this
    const words = [...new Set(wordsOf(text))].slice(0, MOST.words)
    const all = words.length > 0 ? await this.matchesIn(headers, words) : []
    const shown = new Map<string, number>()
    function hasRoom({ header: { id } }: Match): boolean {
      const count = shown.get(id) ?? 0
      shown.set(id, count + 1)
      return count < MOST.ofOneConversation
    }
    const best = all
      .sort((a, b) => a.rank - b.rank || b.at - a.at || b.index - a.index)
      .filter(hasRoom)
      .slice(0, MOST.hits)
    return { hits: await this.hitsFor(best, words), more: all.length > best.length, unindexed }
  }

  private wordsOfTitle(header: Header): string {
    const words = this.titleWords.get(header) ?? wordListOf(header.title)
    this.titleWords.set(header, words)
    return words
  }

  /** A title counts as part of its conversation's first exchange. */
  private async matchesIn(headers: readonly Header[], words: readonly string[]): Promise<Match[]> {
    const needles = words.map((word) => (matchesStarts(word) ? ` ${word}` : ` ${word} `))
    const byId = new Map(headers.map((header) => [header.id, header]))
    const titled = headers.filter((header) => needles.some((needle) => this.wordsOfTitle(header).includes(needle)))
    const wanted = words.map((word) => ({ word, isStart: matchesStarts(word) }))
    const matches: Match[] = []
    for (const {
      id,
      index,
      words: { at, answer, prompt, activity },
    } of await this.saved.candidates(
      wanted,
      titled.map((it) => it.id),
    )) {
      const header = byId.get(id)
      const match = header && matchIn([answer, index === 0 ? this.wordsOfTitle(header) : '', prompt, activity], needles)
      if (header && match) matches.push({ header, index, at: at || header.updatedAt, ...match })
    }
    return matches
  }

  private async hitsFor(matches: readonly Match[], words: readonly string[]): Promise<SearchHit[]> {
    const texts = new Map<Match, string | undefined>()
    async function readTexts(saved: SearchStore, id: string): Promise<void> {
      const own = matches.filter(({ header }) => header.id === id)
      const documents = await saved.textsOf(
        id,
        own.map(({ index }) => index),
      )
      own.forEach((match, at) =>
        texts.set(match, match.place === 'title' ? match.header.title : documents[at]?.[match.place]),
      )
    }
    await Promise.all([...new Set(matches.map(({ header }) => header.id))].map((id) => readTexts(this.saved, id)))
    return matches.map((match) => {
      const { header, index, at, place } = match
      return {
        id: header.id,
        title: header.title,
        exchange: index + 1,
        at,
        place,
        ...snippetOf(texts.get(match) ?? '', words),
      }
    })
  }

  /** The latest conversations come first, so that results appear meanwhile. */
  private async update(headers: readonly Header[]): Promise<void> {
    const due = headers
      .filter(({ id }) => this.stale.has(id) || !this.index.known.has(id))
      .sort((a, b) => a.updatedAt - b.updatedAt)
    this.unindexed = due.length
    const work = async (): Promise<void> => {
      for (let header = due.pop(); header; header = due.pop()) {
        this.stale.delete(header.id)
        await this.index.update(header.id).catch(() => {})
        this.unindexed--
      }
    }
    await Promise.all(Array.from({ length: READS_AT_ONCE }, work))
  }

  /** Waits for an update under way, which could otherwise write the conversation's file again. */
  async erase(id: string): Promise<void> {
    await this.updating
    this.index.known.delete(id)
    await this.saved.remove(id)
  }
}
