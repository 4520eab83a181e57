import * as v from 'valibot'
import { ReplySchema } from '../engine/storage/event-schema'
import { isMockProtocol } from '../mock/create-mock'
import type { Reply } from '../transcript/events'
import { type View, WIDTHS } from './view'

/** The state that a story's address holds besides the id. With no position, the story plays from the start. */
export type Moment = { position?: number; replies: readonly Reply[]; view: View }

function repliesOf(json: string | null): Reply[] {
  try {
    return v.parse(v.array(ReplySchema), JSON.parse(json ?? '[]'))
  } catch {
    return []
  }
}

/** Whatever is missing or cannot be read falls back to `usual`. */
export function parseMoment(search: string, usual: View): Moment {
  const query = new URLSearchParams(search)
  const flag = (name: 'compare' | 'inspect'): boolean => (query.has(name) ? query.get(name) !== '0' : usual[name])
  const [at, width, protocol] = [query.get('at') ?? '', query.get('width') ?? '', query.get('protocol')]
  return {
    position: /^\d+$/.test(at) ? Number(at) : undefined,
    replies: repliesOf(query.get('replies')),
    view: {
      compare: flag('compare'),
      inspect: flag('inspect'),
      width: Object.hasOwn(WIDTHS, width) ? (width as View['width']) : usual.width,
      protocol: isMockProtocol(protocol) ? protocol : usual.protocol,
    },
  }
}

export function formatMoment({ position, replies, view }: Moment, usual: View): string {
  const query = new URLSearchParams()
  if (view.protocol) query.set('protocol', view.protocol)
  if (position !== undefined) query.set('at', String(position))
  for (const name of ['compare', 'inspect'] as const)
    if (view[name] !== usual[name]) query.set(name, view[name] ? '1' : '0')
  if (view.width !== usual.width) query.set('width', view.width)
  if (replies.length > 0) query.set('replies', JSON.stringify(replies))
  return query.toString()
}
