import { memo } from 'react'
import type { HookReport } from '../../transcript/events'
import type { Tally } from '../../transcript/model'
import { sumOf } from '../../transcript/reduce-usage'
import { CopyButton } from '../copy-button'
import { useEnvironment } from '../environment'
import { formatCost, formatTokens } from '../format'

/** `reason` is a finish reason that Upshot does not know. */
type Props = {
  id: string
  reason?: string
  exchange: number
  text: string
  spent: Tally['spent']
  checks: readonly HookReport[]
}

/** With no text, the footer only reserves its space, so that confirming an answer scrolls nothing. */
export const AnswerFooter = memo(function AnswerFooter({ id, exchange, reason, text, spent, checks }: Props) {
  const { input, output, cost, unpriced } = sumOf([...spent.values()])
  const { HookChips } = useEnvironment()
  const figures = [
    reason && `Ended with “${reason}”`,
    input + output > 0 && formatTokens(input + output),
    cost > 0 && `${unpriced > 0 ? 'at least ' : ''}${formatCost(cost)}`,
  ]
  return (
    <div className="-mt-1.5 flex min-h-7 flex-wrap items-center gap-x-2 gap-y-1 text-xs text-soft">
      {text && (
        <span className="-ms-1.5 flex">
          <CopyButton label="Copy answer" text={() => text.trim()} />
        </span>
      )}
      {HookChips && checks.length > 0 && <HookChips id={id} exchange={exchange} checks={checks} />}
      {text && <span className="ms-auto">{figures.filter(Boolean).join(' · ')}</span>}
    </div>
  )
})
