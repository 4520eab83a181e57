import { toArray } from '../../src/transcript/list'

export const turnsOf = ({ sessions }) =>
  [...sessions.values()].flatMap(({ steps }) => toArray(steps)).filter(({ kind }) => kind === 'turn')

/** What a transcript shows, as statements that no later event may take back or repeat. */
export function factsOf(exchanges) {
  return exchanges.flatMap((exchange) => {
    const { index, prompt, end, hooks } = exchange
    const turns = turnsOf(exchange)
    const calls = turns.flatMap((turn) => toArray(turn.calls))
    return [
      `prompt ${prompt?.text}`,
      ...turns.flatMap(({ text }) => text.match(/\S+/g) ?? []),
      ...calls.map(({ id }) => `call ${id}`),
      ...calls.flatMap(({ id, output }) => (output.match(/\S+/g) ?? []).map((line) => `output ${id} ${line}`)),
      ...calls.flatMap(({ id, result }) => (result ? `result ${id} ${result.outcome}` : [])),
      ...hooks.flatMap(({ id, status }) => [`hook ${id}`, ...(status === 'running' ? [] : [`hook ${id} ${status}`])]),
      ...(end ? [`end ${end.kind}`] : []),
    ].map((fact) => `${index}: ${fact}`)
  })
}

export function repeatsIn(list) {
  const seen = new Set()
  return list.filter((item) => seen.size === seen.add(item).size)
}
