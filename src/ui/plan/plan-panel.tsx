import { ChevronDown, ChevronUp, ListChecks } from 'lucide-react'
import { type ReactElement, useLayoutEffect, useRef, useSyncExternalStore } from 'react'
import { useLastExchange } from '../../chat/view'
import type { PlanEntry } from '../../transcript/events'
import { ScrollBox } from '../scroll-box'
import { useFold } from '../use-fold'
import { PlanList } from './plan-list'

const ROOMY = '(min-width: 40rem) and (min-height: 44rem)'

function onResize(notify: () => void): () => void {
  addEventListener('resize', notify)
  return () => removeEventListener('resize', notify)
}

/** The panel does not fold when a run ends, since that would move an answer that is being read. */
export function PlanPanel({ id, entries }: { id: string; entries: readonly PlanEntry[] }): ReactElement {
  const isFresh = useLastExchange(id, ({ plan }) => plan !== undefined)
  const hasRoom = useSyncExternalStore(onResize, () => matchMedia(ROOMY).matches)
  const current = entries.find(({ status }) => status === 'active') ?? entries.find(({ status }) => status !== 'done')
  const [open = Boolean(isFresh && current) && hasRoom, setOpen] = useFold(`${id}:plan`)
  const done = entries.filter(({ status }) => status === 'done').length
  const panel = useRef<HTMLElement>(null)
  const position = open && current ? entries.indexOf(current) : -1
  useLayoutEffect(() => {
    const row = panel.current?.querySelectorAll('li')[position]
    const box = row?.closest('[role="group"]')
    if (row && box) box.scrollTop = row.offsetTop - (box.clientHeight - row.offsetHeight) / 2
  }, [position])

  return (
    <section ref={panel} aria-label="Plan" className="panel shrink-0 text-small text-soft print:hidden">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="step-row min-h-8 rounded-[9px] px-3 -outline-offset-2 pointer-coarse:min-h-10"
      >
        <ListChecks />
        <span className="font-medium text-ink">Plan</span>{' '}
        <span dir="auto" className="min-w-0 grow truncate text-left">
          {!open && current?.text}
        </span>{' '}
        <span className="shrink-0 tabular-nums">
          {done} of {entries.length} done
        </span>
        {open ? <ChevronDown /> : <ChevronUp />}
      </button>
      {open && (
        <ScrollBox label="Steps of the plan" className="relative max-h-[min(9.5rem,20dvh)] border-t border-line">
          <PlanList entries={entries} />
        </ScrollBox>
      )}
    </section>
  )
}
