import { foldText } from '../../transcript/fold-text'
import { toArray } from '../../transcript/list'
import type { Transcript } from '../../transcript/model'
import { type Passage, passagesOf } from './passages'

/** A passage that matches `count` times, after `before` matches in the conversation. */
export type Group = { index: number; passage: Passage; count: number; before: number }
export type Match = Group & { nth: number }

/** A text may spell a letter as a base with combining marks, as file names from macOS do. */
function patternOfPart(part: string): string {
  if (/\s/.test(part)) return '\\s+'
  const [literal, decomposed] = [part.replace(/[\\^$.*+?()[\]{}|]/, '\\$&'), part.normalize('NFD')]
  return `${decomposed === part ? literal : `(?:${literal}|${decomposed})`}[\\u0300-\\u036f]*`
}

/** The query is plain text. Any white space matches its spaces, since the page wraps and collapses them. */
export function patternOf(query: string): RegExp | undefined {
  const parts =
    foldText(query.normalize('NFC'))
      .replace(/[\u0300-\u036f]/g, '')
      .match(/\s+|./gsu) ?? []
  return parts.some((part) => /\S/.test(part)) ? new RegExp(parts.map(patternOfPart).join(''), 'g') : undefined
}

const counted = new WeakMap<Passage, { pattern: RegExp; count: number }>()

function countIn(passage: Passage, pattern: RegExp): number {
  const known = counted.get(passage)
  if (known?.pattern === pattern) return known.count
  let count = 0
  while (pattern.test(passage.folded)) count++
  counted.set(passage, { pattern, count })
  return count
}

export function groupsOf(transcript: Transcript, pattern: RegExp): Group[] {
  const groups: Group[] = []
  let before = 0
  for (const exchange of toArray(transcript)) {
    for (const passage of passagesOf(exchange)) {
      const count = countIn(passage, pattern)
      if (count > 0) groups.push({ index: exchange.index, passage, count, before })
      before += count
    }
  }
  return groups
}

export function totalOf(groups: readonly Group[]): number {
  const last = groups.at(-1)
  return last ? last.before + last.count : 0
}

/** The index wraps around at both ends. */
export function matchAt(groups: readonly Group[], position: number): Match | undefined {
  const total = totalOf(groups)
  const at = (position + total) % total
  const group = groups.findLast(({ before }) => before <= at)
  return group && { ...group, nth: at - group.before }
}

/**
 * Starts in the exchange being read, or else the next with a match, or else the last. A match in `part` is preferred to
 * a folded one.
 */
export function firstMatch(groups: readonly Group[], from: number, part?: string): Match | undefined {
  const nearest = groups.find(({ index }) => index >= from) ?? groups.at(-1)
  const own = groups.filter(({ index }) => index === nearest?.index)
  const group =
    own.find(({ passage }) => passage.part === part) ?? own.find(({ passage }) => passage.part !== 'activity') ?? own[0]
  return group && { ...group, nth: 0 }
}

export function spanOf({ passage, nth }: Match, pattern: RegExp): [from: number, to: number] {
  let left = nth
  for (const found of passage.folded.matchAll(pattern))
    if (left-- === 0) return [found.index, found.index + found[0].length]
  return [0, 0]
}
