import type { ReactElement } from 'react'
import { formatCount } from '../format'
import { AskHeading, type AskProps } from './ask-heading'

export function LimitAsk({ ask, onReply }: AskProps<'limit'>): ReactElement {
  const limit =
    ask.iterations === undefined ? 'its iteration limit' : `its limit of ${formatCount(ask.iterations, 'iteration')}`
  return (
    <>
      <AskHeading agent={ask.agent}>has reached {limit}, and wants to go on</AskHeading>
      <div className="flex flex-wrap gap-2">
        <button type="button" className="button button-main me-auto" onClick={() => onReply({ decision: 'approve' })}>
          Approve
        </button>
        <button type="button" className="button" onClick={() => onReply({ decision: 'reject' })}>
          Reject
        </button>
        <button type="button" className="button" onClick={() => onReply({ decision: 'reject', stop: true })}>
          Reject and stop
        </button>
      </div>
    </>
  )
}
