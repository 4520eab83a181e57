import { FORMAT_VERSION } from '../../src/engine/storage/log-format'
import { logPath } from '../../src/engine/storage/paths'
import { call, end, finish, prompt, reasoning, result, root, text } from '../transcript/events'

/** The events of one exchange. With `output` it has a call to `shell` first. */
export function said(question, answer, { output, args = {}, thought } = {}) {
  const work = [
    { ...call('a', 'shell'), argsDelta: JSON.stringify(args) },
    finish('tool_calls'),
    { ...result('a'), output },
  ]
  const events = [prompt(question), root(), thought ? reasoning(thought) : [], output ? work : []]
  return [...events, text(answer), finish('stop'), end()].flat().map((event) => ({ at: 1_750_000_000_000, ...event }))
}

export function logOf(id, records, header = {}) {
  const about = { id, sessionId: id, protocol: 'docker-agent', backend: 'mock', title: id, updatedAt: 1, ...header }
  return [{ format: 'upshot-conversation', version: FORMAT_VERSION, ...about }, ...records.flat()]
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('')
}

export const logsOf = (conversations) =>
  new Map(Object.entries(conversations).map(([id, records]) => [logPath(id), logOf(id, records)]))
