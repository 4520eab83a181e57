import type { Backend } from '../backends/backend'
import { toArray } from '../transcript/list'
import { EMPTY_TRANSCRIPT } from '../transcript/model'
import { reduce } from '../transcript/reduce'
import type { Conversation } from './conversation'
import { isEvent, type LogRecord } from './log'
import { Refusal } from './refusal'

/** A backend that keeps no sessions is sent its history each time, so any part of a log can go on by itself. */
export function canFork(backend: Backend): boolean {
  return backend.fork !== undefined || backend.create === undefined
}

export type Past = {
  records: LogRecord[]
  /** Those that the backend was seen to take, and last the one that the fork is cut at. */
  prompts: string[]
}

/** What a conversation held before the exchange at `index` began. */
export async function pastOf(conversation: Conversation, index: number): Promise<Past> {
  const all = (await conversation.stored()).filter(({ type }) => type !== 'meta')
  let transcript = EMPTY_TRANSCRIPT
  const cut = all.findIndex((record) => isEvent(record) && (transcript = reduce(transcript, record)).size > index)
  const target = all[cut]
  if (target?.type !== 'prompt') throw new Refusal(404, 'not_found', `This conversation has no prompt ${index + 1}.`)
  const exchanges = toArray(conversation.transcript).slice(0, index)
  const ids = new Set(exchanges.flatMap(({ prompt }) => prompt?.files?.map(({ id }) => id) ?? []))
  const records = all.slice(0, cut).flatMap((record): LogRecord[] => {
    if (record.type === 'prompt') return [{ ...record, key: undefined }]
    return record.type === 'hook' || (record.type === 'file' && !ids.has(record.id)) ? [] : [record]
  })
  // A verdict can come after the next prompt, so each is written again as it finally stood.
  const { at } = target
  for (const { hooks, index: own } of exchanges)
    for (const report of hooks) records.push({ at, type: 'hook', ago: index - 1 - own, report })
  const prompts = exchanges.flatMap(({ prompt, sessions, notes }) =>
    prompt && sessions.size > 0
      ? [prompt.text, ...notes.flatMap((note) => (note.kind === 'steer' ? note.text : []))]
      : [],
  )
  return { records, prompts: [...prompts, target.text] }
}
