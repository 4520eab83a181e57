import { type ReactElement, useState } from 'react'
import { isEnter } from '../enter-key'
import { ScrollBox } from '../scroll-box'
import { Action } from '../tools/action'
import { AskHeading, type AskProps } from './ask-heading'

/** What was typed outlasts a visit to another conversation. */
const REASONS = new WeakMap<object, string>()

export function ApprovalAsk({ ask, onReply }: AskProps<'approval'>): ReactElement {
  const [reason, setReason] = useState(REASONS.get(ask) ?? '')
  const reject = (stop?: true): void => onReply({ decision: 'reject', reason: reason.trim() || undefined, stop })
  return (
    <>
      <AskHeading agent={ask.agent}>
        {ask.tool ? (
          <>
            wants to use <code className="text-code font-medium">{ask.tool}</code>
          </>
        ) : (
          'wants your approval'
        )}
      </AskHeading>
      {ask.message && (
        <p dir="auto" className="text-small whitespace-pre-wrap wrap-anywhere">
          {ask.message}
        </p>
      )}
      {(ask.tool || ask.args) && (
        <ScrollBox label="The whole action" className="panel max-h-[36dvh] more-below">
          <Action args={ask.args} />
        </ScrollBox>
      )}
      {ask.risk && <p className="text-small text-wait">{ask.risk}</p>}
      <div className="flex flex-wrap items-center gap-2">
        <button
          type="button"
          className="button button-main me-auto @xl:me-6"
          onClick={() => onReply({ decision: 'approve' })}
        >
          Approve
        </button>
        <input
          aria-label="Reason for rejecting"
          placeholder="Reason for rejecting (optional)"
          value={reason}
          onChange={({ target: { value } }) => {
            REASONS.set(ask, value)
            setReason(value)
          }}
          onKeyDown={(event) => {
            if (!isEnter(event) || !reason.trim()) return
            event.preventDefault()
            reject()
          }}
          className="field text-small @max-xl:order-first @xl:w-0 @xl:grow"
        />
        <button type="button" className="button" onClick={() => reject()}>
          Reject
        </button>
        <button type="button" className="button" onClick={() => reject(true)}>
          Reject and stop
        </button>
      </div>
    </>
  )
}
