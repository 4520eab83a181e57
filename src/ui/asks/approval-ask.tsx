import { type ReactElement, useState } from 'react'
import { useChat } from '../../chat/chat'
import { LIMITS } from '../../transcript/limits'
import { COMMANDS } from '../commands/catalog'
import { labelOf } from '../commands/keys'
import { runCommand, useRunnable } from '../commands/registry'
import { isEnter } from '../enter-key'
import { focusComposer } from '../focus-composer'
import { ScrollBox } from '../scroll-box'
import { Action } from '../tools/action'
import { AskHeading, type AskProps } from './ask-heading'
import { useAskKeys } from './use-ask-keys'

/** A typed reason is kept while the person visits another conversation. */
const REASONS = new WeakMap<object, string>()

export function ApprovalAsk({ ask, onReply, isAtLimit }: AskProps<'approval'> & { isAtLimit: boolean }): ReactElement {
  const [reason, setReason] = useState(REASONS.get(ask) ?? '')
  const reject = (stop?: true): void => onReply({ decision: 'reject', reason: reason.trim() || undefined, stop })
  const approve = (always?: true): void => onReply({ decision: 'approve', always })
  useAskKeys(approve, reject)
  const { capabilities } = useChat()
  const canApproveAll = useRunnable((it) => it.autoApprove !== undefined)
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
      {isAtLimit && (
        <p className="text-small text-wait">
          {LIMITS.approvalsByRule} calls in a row have run without asking, so Upshot checks that you want this to go on.
          Approve to allow {LIMITS.approvalsByRule} more.
        </p>
      )}
      <div className="flex flex-wrap items-center gap-2">
        <button
          type="button"
          title={`Once (${labelOf(COMMANDS.approve.keys)})`}
          className="button button-main me-auto"
          onClick={() => approve()}
        >
          Approve
        </button>
        <input
          hidden={ask.takesNoReason}
          dir="auto"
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
          className="field text-small @max-xl:order-first @xl:ms-6 @xl:w-0 @xl:grow"
        />
        <button type="button" title={labelOf(COMMANDS.reject.keys)} className="button" onClick={() => reject()}>
          Reject
        </button>
        <button type="button" className="button" onClick={() => reject(true)}>
          Reject and stop
        </button>
      </div>
      <div hidden={!capabilities.prompts || isAtLimit} className="-mt-0.5 -mb-1 flex flex-wrap gap-x-4">
        {(ask.always || ask.tool) && (
          <button type="button" className="text-button text-start wrap-anywhere" onClick={() => approve(true)}>
            {ask.always ?? `Always allow ${ask.tool} in this conversation`}
          </button>
        )}
        {canApproveAll && (
          <button
            type="button"
            className="text-button"
            onClick={() => {
              runCommand('autoApprove')
              focusComposer()
            }}
          >
            Allow every tool
          </button>
        )}
      </div>
    </>
  )
}
