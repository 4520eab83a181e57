import { memo } from 'react'
import type { Usage } from '../../transcript/events'
import { CopyButton } from '../copy-button'
import { formatCost, formatTokens } from '../format'

/** With no text it only holds its room, so that confirming an answer scrolls nothing. */
export const AnswerFooter = memo(function AnswerFooter({ text, usage }: { text: string; usage: Usage }) {
  const tokens = (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0)
  const spent = [tokens > 0 && formatTokens(tokens), usage.cost !== undefined && formatCost(usage.cost)]
  return (
    <div className="-ms-1.5 -mt-1.5 flex h-7 items-center justify-between text-xs text-soft">
      {text && (
        <>
          <CopyButton label="Copy answer" text={() => text.trim()} />
          {spent.filter(Boolean).join(' · ')}
        </>
      )}
    </div>
  )
})
