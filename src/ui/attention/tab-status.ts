import type { Attention } from '../../engine/api/contract'

export type TabStatus = { kind: Attention['kind'] | 'working'; label?: string }

const STATUS_WORDS = { waiting: 'Needs you', failed: 'Failed', done: 'Done', working: 'Working' }

export function wordsFor({ kind, label }: TabStatus): string {
  return label ?? STATUS_WORDS[kind]
}

/** Each status has a different shape, since a tab's icon has no room for words. */
const ICONS: Record<TabStatus['kind'], [colour: string, path: string]> = {
  waiting: ['#b86e00', 'M12 9v14m8-14v14'],
  failed: ['#b3261e', 'm10 10 12 12m0-12L10 22'],
  done: ['#0b6e5f', 'm8 17 6 6L24 10'],
  working: ['#5f5a52', 'M8 16h.5m7.25 0h.5m7.25 0h.5'],
}

export function iconOf(kind: TabStatus['kind']): string {
  const [colour, path] = ICONS[kind]
  const mark = `<path d="${path}" fill="none" stroke="#fff" stroke-width="4" stroke-linecap="round" stroke-linejoin="round"/>`
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="${colour}"/>${mark}</svg>`
  return `data:image/svg+xml,${encodeURIComponent(svg)}`
}

/** The conversations that need a person, the most pressing first. */
export function byUrgency(attention: Readonly<Record<string, Attention>>): [string, Attention][] {
  return (['waiting', 'failed', 'done'] as const).flatMap((kind) =>
    Object.entries(attention).filter(([, it]) => it.kind === kind),
  )
}
