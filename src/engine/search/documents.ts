import { judge } from '../../transcript/answer'
import { argumentText, outputText } from '../../transcript/call-text'
import type { Exchange } from '../../transcript/model'
import { turnsInOrder } from '../../transcript/view'
import type { SearchPlace } from '../contract'

/** The index lives in memory, and tool output has no bound. */
const ACTIVITY = { piece: 2000, exchange: 20_000 }

/** One exchange. The first of a conversation also carries its title. */
export type SearchDocument = Record<SearchPlace, string> & { key: string; id: string; exchange: number; at: number }

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim()

/** Near enough to what the page shows for a snippet. */
function withoutMarks(markdown: string): string {
  return markdown
    .replace(/^ {0,3}(```.*|#{1,6} |> |[-*] |[-:| ]{3,}$)/gm, '')
    .replace(/!?\[([^[\]\n]*)\]\([^()\s]*\)/g, '$1')
    .replace(/\*\*|`|~~/g, '')
    .replace(/(^| )\|( |$)/gm, ' ')
}

export function documentOf(id: string, title: string, exchange: Exchange): SearchDocument {
  const answer = judge(exchange).answer?.turn
  const steers = exchange.notes.flatMap(({ kind, text }) => (kind === 'steer' ? text : []))
  const files = exchange.prompt?.files?.map(({ name }) => name) ?? []
  const turns = turnsInOrder(exchange).map(({ turn }) => turn)
  const calls = turns.flatMap((turn) => turn.calls)
  // What the agent said and did comes before what tools printed, which is the first to be cut.
  const pieces = [
    ...turns.map((turn) => (turn === answer ? '' : withoutMarks(turn.text))),
    ...calls.map(argumentText),
    ...turns.map(({ reasoning }) => reasoning),
    ...calls.map(outputText),
  ]
  const activity = pieces.map((piece) => piece.slice(0, ACTIVITY.piece)).join(' ')
  return {
    key: `${id}:${exchange.index}`,
    id,
    exchange: exchange.index + 1,
    at: exchange.startedAt,
    title: exchange.index === 0 ? title : '',
    prompt: oneLine([exchange.prompt?.text ?? '', ...steers, ...files].join(' ')),
    answer: oneLine(withoutMarks(answer?.text ?? '')),
    activity: oneLine(activity.slice(0, ACTIVITY.exchange)),
  }
}
