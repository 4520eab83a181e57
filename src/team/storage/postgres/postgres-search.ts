import type { SearchDocument, SearchStore } from '../../../engine/storage/search-store'
import type { Held } from './postgres-store'

/** A tsvector holds just under 1 MB. That is about 100,000 distinct words of one exchange. */
const MOST_LEXEME_BYTES = 900_000
/** The engine ranks the candidates, and a word that is in more exchanges than this is looked for in the latest. */
const MOST_CANDIDATES = 2000

function lexemesOf({ answer, prompt, activity }: SearchDocument): string[] {
  let bytes = 0
  const distinct = [...new Set(`${answer}${prompt}${activity}`.split(' '))]
  return distinct.filter((word) => word !== '' && (bytes += Buffer.byteLength(word)) < MOST_LEXEME_BYTES)
}

/** PostgreSQL's full-text index, over the engine's own words, so that a search finds the same as in a data folder. */
export function createPostgresSearch({ person, epoch, query }: Held): SearchStore {
  let stamps: Promise<Map<string, string>> | undefined
  async function readStamps(): Promise<Map<string, string>> {
    const rows = await query<{ conversation: string; stamp: string }>(
      'select conversation, stamp from upshot.search_stamps where person = $1',
      [person],
    )
    return new Map(rows.map(({ conversation, stamp }) => [conversation, stamp]))
  }
  return {
    isCurrent: async (id, stamp) => stamp !== undefined && (await (stamps ??= readStamps())).get(id) === stamp,
    async save(id, stamp, exchanges) {
      const rows = exchanges.map(({ words, texts }, exchange) => ({
        exchange,
        at: Math.round(words.at),
        lexemes: lexemesOf(words),
        words: JSON.stringify(words),
        texts: JSON.stringify(texts),
      }))
      await query('select upshot.save_search($1, $2, $3, $4)', [epoch, id, stamp, JSON.stringify(rows)])
    },
    async candidates(words, withFirst) {
      // A word has only letters and digits, so it needs no escaping.
      const wanted = words.map(({ word, isStart }) => `'${word}'${isStart ? ':*' : ''}`).join(' & ')
      const rows = await query<{ id: string; index: number; words: string }>(
        `select conversation as id, exchange as index, words from upshot.search
         where person = $1 and (lexemes @@ $2::tsquery or (exchange = 0 and conversation = any($3)))
         order by started_at desc limit ${MOST_CANDIDATES}`,
        [person, wanted, withFirst],
      )
      return rows.map((row) => ({ ...row, words: JSON.parse(row.words) as SearchDocument }))
    },
    async textsOf(id, indexes) {
      const rows = await query<{ exchange: number; texts: string }>(
        'select exchange, texts from upshot.search where person = $1 and conversation = $2 and exchange = any($3)',
        [person, id, indexes],
      )
      const texts = new Map(rows.map((row) => [row.exchange, JSON.parse(row.texts) as SearchDocument]))
      return indexes.map((index) => texts.get(index))
    },
    async remove(id) {
      await query('delete from upshot.search_stamps where person = (select upshot.fence($1)) and conversation = $2', [
        epoch,
        id,
      ])
    },
  }
}
