import { ApiError } from '../api/api-error'
import { createDayFinder, dateOfDay, dayOfDate } from './calendar'
import type { Digest } from './digest'

export type Filter = {
  dayOf: (time: number) => number
  /** Both days are included. */
  from?: number
  to?: number
  /** Backend, agent and period, which choose what is summed. */
  covers: (digest: Digest) => boolean
  /** Ending, tool and outcome, which narrow the list and the export further. */
  lists: (digest: Digest) => boolean
  page: number
}

const ENDINGS = ['answered', 'blocked', 'no_answer', 'cut_off', 'refused', 'rejected', 'stopped', 'failed']
const OUTCOMES = ['ok', 'error', 'rejected', 'not_run', 'unreported', 'interrupted']

function refuse(name: string, expected: string, value: string): never {
  throw new ApiError(400, 'bad_request', `The filter "${name}" should be ${expected}, not "${value.slice(0, 40)}".`)
}

function readDay(name: string, date: string | undefined): number | undefined {
  if (!date) return undefined
  const day = dayOfDate(date)
  return Number.isInteger(day) && dateOfDay(day) === date ? day : refuse(name, 'a date such as 2026-01-31', date)
}

function readZone(zone: string): Filter['dayOf'] {
  try {
    return createDayFinder(zone)
  } catch {
    return refuse('zone', 'a time zone such as Europe/Paris', zone)
  }
}

export function readFilter(query: Record<string, string | undefined>): Filter {
  const { backend, agent, person, ending, tool, outcome, page } = query
  if (ending && !ENDINGS.includes(ending)) refuse('ending', `one of ${ENDINGS.join(', ')}`, ending)
  if (outcome && !OUTCOMES.includes(outcome)) refuse('outcome', `one of ${OUTCOMES.join(', ')}`, outcome)
  if (page && !/^[1-9]\d*$/.test(page)) refuse('page', 'a whole number from 1', page)
  const dayOf = readZone(query.zone || 'UTC')
  const from = readDay('from', query.from)
  const to = readDay('to', query.to)
  const hasCall = ({ tools, outcomes }: Digest): boolean =>
    tools.some((name, index) => (!tool || name === tool) && (!outcome || outcomes[index] === outcome[0]))
  return {
    dayOf,
    from,
    to,
    page: Number(page || 1),
    covers: (digest) =>
      (!backend || digest.backend === backend) &&
      (!agent || digest.agent === agent) &&
      (!person || digest.person === person) &&
      (from === undefined || dayOf(digest.time) >= from) &&
      (to === undefined || dayOf(digest.time) <= to),
    lists: (digest) => (!ending || digest.ending === ending) && (!(tool || outcome) || hasCall(digest)),
  }
}
