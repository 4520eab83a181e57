import type { Attention } from '../../engine/api/contract'
import done from './icons/done.png'
import failed from './icons/failed.png'
import idle from './icons/idle.png'
import waiting from './icons/waiting.png'
import working from './icons/working.png'

export type TabStatus = { kind: Attention['kind'] | 'working'; label?: string }

const STATUS_WORDS = { waiting: 'Needs you', failed: 'Failed', done: 'Done', working: 'Working' }

export function wordsFor({ kind, label }: TabStatus): string {
  return label ?? STATUS_WORDS[kind]
}

/** scripts/tab-icons.mjs draws these. */
export const ICONS: Record<TabStatus['kind'] | 'idle', string> = { idle, waiting, failed, done, working }

/** The conversations that need a person, the most pressing first. */
export function byUrgency(attention: Readonly<Record<string, Attention>>): [string, Attention][] {
  return (['waiting', 'failed', 'done'] as const).flatMap((kind) =>
    Object.entries(attention).filter(([, it]) => it.kind === kind),
  )
}
