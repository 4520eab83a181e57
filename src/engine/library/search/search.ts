import { withTimeout } from '../../../backends/with-timeout'
import type { SearchHit, SearchPlace, SearchResults } from '../../api/contract'
import type { Registry } from '../../conversation/registry'
import type { Services } from '../../conversation/services'
import type { Header } from '../../storage/log-format'
import { idInLogPath } from '../../storage/paths'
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
  private readonly registry: Registry
  private readonly stale = new Set<string>()
  private readonly titleWords = new WeakMap<Header, string>()
  private updating?: Promise<void>
  private unindexed = 0

  constructor({ store, changes }: Services, registry: Registry) {
    this.index = new WordIndex(store, registry)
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
    const all = words.length > 0 ? headers.flatMap((header) => this.matchesIn(header, words)) : []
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

  private matchesIn(header: Header, words: readonly string[]): Match[] {
    const needles = words.map((word) => (matchesStarts(word) ? ` ${word}` : ` ${word} `))
    const title = this.titleWords.get(header) ?? wordListOf(header.title)
    this.titleWords.set(header, title)
    return (this.index.words.get(header.id) ?? []).flatMap(({ at, answer, prompt, activity }, index) => {
      const match = matchIn([answer, index === 0 ? title : '', prompt, activity], needles)
      return match ? { header, index, at: at || header.updatedAt, ...match } : []
    })
  }

  private async hitsFor(matches: readonly Match[], words: readonly string[]): Promise<SearchHit[]> {
    const ids = [...new Set(matches.map(({ header }) => header.id))]
    const texts = new Map(await Promise.all(ids.map(async (id) => [id, await this.index.textsOf(id)] as const)))
    return matches.map(({ header: { id, title }, index, at, place }) => {
      const text = place === 'title' ? title : (texts.get(id)?.(index)?.[place] ?? '')
      return { id, title, exchange: index + 1, at, place, ...snippetOf(text, words) }
    })
  }

  /** The latest conversations come first, so that results appear meanwhile. */
  private async update(headers: readonly Header[]): Promise<void> {
    const due = headers
      .filter(({ id }) => this.stale.has(id) || !this.index.words.has(id))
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
    await this.index.remove(id)
  }
}
