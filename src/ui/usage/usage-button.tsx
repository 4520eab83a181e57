import { Gauge } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { useLastExchange } from '../../chat/view'
import { Dialog } from '../dialog'
import { NEARLY_FULL, percentOf } from './figures'
import { UsageReport } from './usage-report'

function Ring({ percent }: { percent: number }): ReactElement {
  return (
    <svg aria-hidden="true" viewBox="0 0 16 16" className="size-[15px] -rotate-90 fill-none stroke-[2.5]">
      <circle cx="8" cy="8" r="6.25" className="stroke-soft/25" />
      <circle cx="8" cy="8" r="6.25" pathLength="100" strokeDasharray={`${percent} 100`} className="stroke-current" />
    </svg>
  )
}

export function UsageButton({ id }: { id: string }): ReactElement {
  const [open, setOpen] = useState(false)
  const percent = percentOf(useLastExchange(id, ({ context }) => context))
  const label = percent === undefined ? 'Usage' : `Usage: ${percent}% of the context`
  return (
    <>
      <button
        type="button"
        aria-label={label}
        aria-haspopup="dialog"
        title={label}
        onClick={() => setOpen(true)}
        className={`header-button tabular-nums ${(percent ?? 0) >= NEARLY_FULL ? 'font-medium text-wait' : ''}`}
      >
        {percent === undefined ? <Gauge /> : <Ring percent={percent} />}
        {percent !== undefined && `${percent}%`}
      </button>
      {open && (
        <Dialog title="Usage" onClose={() => setOpen(false)}>
          <UsageReport id={id} />
        </Dialog>
      )}
    </>
  )
}
