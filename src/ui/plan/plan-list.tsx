import { Check, Circle, CircleDot } from 'lucide-react'
import type { ReactElement } from 'react'
import type { PlanEntry } from '../../transcript/events'

const LOOKS: Record<PlanEntry['status'], { icon: ReactElement; word: string; colour: string }> = {
  done: { icon: <Check className="text-accent" />, word: 'Done', colour: 'text-soft' },
  active: { icon: <CircleDot className="text-accent" />, word: 'In progress', colour: 'font-medium text-ink' },
  pending: { icon: <Circle className="text-soft" />, word: 'To do', colour: 'text-ink' },
}

export function PlanList({ entries }: { entries: readonly PlanEntry[] }): ReactElement {
  return (
    <ol className="px-3 py-1.5 text-small">
      {entries.map(({ text, status }, index) => (
        <li key={index} className={`relative flex gap-2 py-0.75 ${LOOKS[status].colour}`}>
          <span className="pt-0.5">{LOOKS[status].icon}</span>
          <span className="sr-only">{LOOKS[status].word}: </span>
          <bdi className="min-w-0 wrap-anywhere">{text}</bdi>
        </li>
      ))}
    </ol>
  )
}
