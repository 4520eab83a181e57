import type { Unit } from '../api/audit-contract'

// A day is a date on the viewer's calendar, counted from 1970-01-01.

const DAY_MS = 86_400_000

export const dayOfDate = (date: string): number => Date.parse(date) / DAY_MS

export const dateOfDay = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10)

/** Throws for an unknown zone. Intl is slow, so it is asked about each record only on a day when the clocks change. */
export function createDayFinder(timeZone: string): (time: number) => number {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' })
  function offsetAt(time: number): number {
    const [, sign, hours = 0, minutes = 0] = /GMT([+−-])(\d+):(\d+)/.exec(format.format(time)) ?? []
    return (sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) * 60_000
  }
  const offsets = new Map<number, number>()
  function offsetAtStart(utcDay: number): number {
    if (!offsets.has(utcDay)) offsets.set(utcDay, offsetAt(utcDay * DAY_MS))
    return offsets.get(utcDay) ?? 0
  }
  return (time) => {
    const utcDay = Math.floor(time / DAY_MS)
    const offset = offsetAtStart(utcDay)
    return Math.floor((time + (offset === offsetAtStart(utcDay + 1) ? offset : offsetAt(time))) / DAY_MS)
  }
}

export function unitFor(days: number): Unit {
  if (days <= 62) return 'day'
  if (days <= 62 * 7) return 'week'
  return days <= 62 * 30 ? 'month' : 'year'
}

/** The first day of the unit that holds `day`, or of one `ahead` of it. Weeks start on Monday. */
export function startOf(unit: Unit, day: number, ahead = 0): number {
  const date = new Date(day * DAY_MS)
  switch (unit) {
    case 'day':
      return day + ahead
    case 'week':
      return day - ((date.getUTCDay() + 6) % 7) + 7 * ahead
    case 'month':
      return date.setUTCMonth(date.getUTCMonth() + ahead, 1) / DAY_MS
    case 'year':
      return date.setUTCFullYear(date.getUTCFullYear() + ahead, 0, 1) / DAY_MS
  }
}
