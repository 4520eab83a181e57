const SEARCHED_LENGTH = 2000
const SHOWN_LENGTH = 400
/** The first field with words in it. Ids and wrappers come before that field, and would fill the row. */
const WORDS = /"(?:text|content|delta|title|message)": ?"(?!")/

/** The part of a frame that tells it from its neighbours: its words, or else what follows its type and session. */
export function excerptOf(data: string, type: string): string {
  const start = data.slice(0, SEARCHED_LENGTH)
  const [wordsAt, typeAt] = [start.search(WORDS), start.indexOf(`"${type}"`)]
  const from = wordsAt >= 0 ? wordsAt : typeAt >= 0 ? typeAt + type.length + 3 : 0
  return start.slice(from, from + SHOWN_LENGTH).replace(/^"session_id":"[^"]*",/, '')
}
