import { judge } from '../../../transcript/answer'
import { argumentText, outputText } from '../../../transcript/call-text'
import { toArray } from '../../../transcript/list'
import type { Exchange } from '../../../transcript/model'
import { turnsInOrder } from '../../../transcript/view'
import type { SearchDocument } from '../../storage/search-store'

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim()

/** Near enough to what the page shows for a snippet. */
function withoutMarks(markdown: string): string {
  return markdown
    .replace(/^ {0,3}(```.*|#{1,6} |> |[-*] |[-:| ]{3,}$)/gm, '')
    .replace(/!?\[([^[\]\n]*)\]\([^()\s]*\)/g, '$1')
    .replace(/\*\*|`|~~/g, '')
    .replace(/(^| )\|( |$)/gm, ' ')
}

export function documentOf(exchange: Exchange): SearchDocument {
  const answer = judge(exchange).answer?.turn
  const steers = exchange.notes.flatMap(({ kind, text }) => (kind === 'steer' ? text : []))
  const files = exchange.prompt?.files?.map(({ name }) => name) ?? []
  const turns = turnsInOrder(exchange).map(({ turn }) => turn)
  const calls = turns.flatMap((turn) => toArray(turn.calls))
  const pieces = [
    ...turns.map((turn) => (turn === answer ? '' : withoutMarks(turn.text))),
    ...calls.map(argumentText),
    ...turns.map(({ reasoning }) => reasoning),
    ...calls.map(outputText),
  ]
  return {
    at: exchange.startedAt,
    prompt: oneLine([exchange.prompt?.text ?? '', ...steers, ...files].join(' ')),
    answer: oneLine(withoutMarks(answer?.text ?? '')),
    activity: oneLine(pieces.join(' ')),
  }
}
