import { memo } from 'react'
import type { HookReport, Usage } from '../../transcript/events'
import { CopyButton } from '../copy-button'
import { formatCost, formatTokens } from '../format'
import { HookChips } from '../hooks/hook-chips'

type Props = { id: string; text: string; usage: Usage; checks: readonly HookReport[] }

/** With no text it only holds its room, so that confirming an answer scrolls nothing. */
export const AnswerFooter = memo(function AnswerFooter({ id, text, usage, checks }: Props) {
  const tokens = (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0)
  const spent = [tokens > 0 && formatTokens(tokens), usage.cost !== undefined && formatCost(usage.cost)]
  return (
    <div className="-mt-1.5 flex min-h-7 flex-wrap items-center gap-x-2 gap-y-1 text-xs text-soft">
      {text && (
        <span className="-ms-1.5 flex">
          <CopyButton label="Copy answer" text={() => text.trim()} />
        </span>
      )}
      {checks.length > 0 && <HookChips id={id} checks={checks} />}
      {text && <span className="ms-auto">{spent.filter(Boolean).join(' · ')}</span>}
    </div>
  )
})
