import { searchPath } from './paths'
import { linesIn, readWholeText, type Store } from './store'

/** The texts of one exchange, or the lists of their distinct words. A word list has a space on both sides of each word. */
export type SearchDocument = { at: number; answer: string; prompt: string; activity: string }

export type IndexedExchange = { texts: SearchDocument; words: SearchDocument }
export type Candidate = { id: string; index: number; words: SearchDocument }

/** Where the search index is kept. It is only a cache of the logs. */
export type SearchStore = {
  /** Whether the index was made from the log that has this stamp. */
  isCurrent(id: string, stamp: string | undefined): Promise<boolean>
  save(id: string, stamp: string | undefined, exchanges: readonly IndexedExchange[]): Promise<void>
  /**
   * At least the exchanges that hold every word, and the first exchange of each conversation in `withFirst`. A word
   * that `isStart` also matches longer words.
   */
  candidates(
    words: readonly { word: string; isStart: boolean }[],
    withFirst: readonly string[],
  ): Promise<Iterable<Candidate>>
  /** The texts of these exchanges of one conversation, in the same order. */
  textsOf(id: string, indexes: readonly number[]): Promise<(SearchDocument | undefined)[]>
  remove(id: string): Promise<void>
}

/** Change it whenever a saved index would be wrong for this code. */
const VERSION = 2

/** The first line of a conversation's file. Each exchange's texts follow on a line of their own, for snippets. */
type Head = { version: number; stamp?: string; exchanges: SearchDocument[] }

/** Keeps a file for each conversation, and the word lists in memory. */
export function createFileSearchStore(store: Store): SearchStore {
  const heads = new Map<string, Head>()
  /** The texts of the conversations whose file could not be written. */
  const unsaved = new Map<string, string[]>()

  async function readHead(id: string): Promise<Head | undefined> {
    try {
      for await (const { text } of store.readText(searchPath(id)))
        return JSON.parse(text.slice(0, text.indexOf('\n'))) as Head
    } catch {
      // A damaged file is written again.
    }
    return undefined
  }

  return {
    async isCurrent(id, stamp) {
      const head = await readHead(id)
      if (head?.version !== VERSION || head.stamp !== stamp) return false
      heads.set(id, head)
      return true
    },
    async save(id, stamp, exchanges) {
      const head = { version: VERSION, stamp, exchanges: exchanges.map(({ words }) => words) }
      const lines = exchanges.map(({ texts }) => JSON.stringify(texts))
      heads.set(id, head)
      unsaved.delete(id)
      await store
        .write(searchPath(id), `${[JSON.stringify(head), ...lines].join('\n')}\n`)
        .catch(() => unsaved.set(id, lines))
    },
    candidates: async () =>
      [...heads].flatMap(([id, { exchanges }]) => exchanges.map((words, index) => ({ id, index, words }))),
    async textsOf(id, indexes) {
      const lines = unsaved.get(id) ?? linesIn(await readWholeText(store, searchPath(id))).slice(1)
      return indexes.map((index) => (lines[index] ? (JSON.parse(lines[index]) as SearchDocument) : undefined))
    },
    async remove(id) {
      heads.delete(id)
      unsaved.delete(id)
      await store.remove(searchPath(id))
    },
  }
}
