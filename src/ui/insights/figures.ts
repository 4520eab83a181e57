import type { Unit } from '../../engine/api/audit-contract'
import { formatCost, formatCount, formatDuration } from '../format'

const UNKNOWN = 'Unknown'
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 })

export const whole = (value?: number): string => value?.toLocaleString('en') ?? UNKNOWN

export const compact = (value?: number): string =>
  value === undefined ? UNKNOWN : COMPACT.format(value).replace('K', 'k')

export function dollars(value?: number, isPartial = false): string {
  if (value === undefined) return UNKNOWN
  if (isPartial) return `at least ${dollars(value)}`
  return value < 1000 ? formatCost(value) : value.toLocaleString('en', { style: 'currency', currency: 'USD' })
}

export const duration = (ms?: number): string => (ms === undefined ? UNKNOWN : formatDuration(ms))

export function coverage(covered: number, exchanges: number, inPart = 0): string {
  const rest = inPart > 0 ? `, and in part for ${whole(inPart)}` : ''
  return `Known for ${whole(covered)} of ${formatCount(exchanges, 'exchange')}${rest}`
}

/** The sum of the known figures, or undefined if none is known. */
export function sumOfKnown(a?: number, b?: number): number | undefined {
  return (a ?? b) === undefined ? undefined : (a ?? 0) + (b ?? 0)
}

// A bucket's start is already a date on the viewer's calendar, so it must not be shifted again.
const dates = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat('en', { ...options, timeZone: 'UTC' })
const DAY = dates({ month: 'short', day: 'numeric' })
const FULL_DAY = dates({ dateStyle: 'medium' })
const MONTH = dates({ month: 'short', year: 'numeric' })

export function bucketNames(start: string, unit: Unit): { tick: string; name: string } {
  const date = new Date(start)
  if (unit === 'day' || unit === 'week')
    return { tick: DAY.format(date), name: `${unit === 'week' ? 'Week of ' : ''}${FULL_DAY.format(date)}` }
  const name = unit === 'month' ? MONTH.format(date) : start.slice(0, 4)
  return { tick: name, name }
}
