import type { ReactElement } from 'react'
import { useReply } from '../../chat/actions'
import { useChat, useLastExchange, useRunsInOtherTab } from '../../chat/chat'
import { useRuleOffer } from '../../chat/rules'
import type { Answer } from '../../engine/api/contract'
import type { Ask } from '../../transcript/events'
import { isAtApprovalLimit } from '../../transcript/model'
import { focusComposer } from '../focus-composer'
import { focusLog, leavesFocusToLog } from '../focus-log'
import { lazyPart } from '../lazy-part'
import { Notice } from '../notice'
import { dropSecondClick } from '../second-click'
import { ApprovalAsk } from './approval-ask'
import { LimitAsk } from './limit-ask'
import { UrlAsk } from './url-ask'

const FormAsk = lazyPart('The form', async () => (await import('./form-ask')).FormAsk)

export function AskCard({ id, ask, behind }: { id: string; ask: Ask; behind: number }): ReactElement | null {
  const { mutate, isPending, isSuccess, error } = useReply(id, ask.id)
  const { capabilities } = useChat()
  const inOtherTab = useRunsInOtherTab(id)
  const isAtLimit = useLastExchange(id, isAtApprovalLimit) ?? false
  const offer = useRuleOffer(id, ask)
  const hook = useLastExchange(id, ({ hooks }) =>
    hooks.find(({ askId, status, decision }) => askId === ask.id && (status !== 'passed' || decision === 'ask')),
  )
  const locked = isPending || isSuccess || !capabilities.replies || inOtherTab
  function onReply(reply: Answer): void {
    if (locked) return
    // The card is about to unmount. The focus moves away, so that a held key cannot answer the next ask.
    if (matchMedia('(pointer: fine)').matches) focusComposer()
    else focusLog()
    mutate(reply)
  }

  // The card waits for the offer, which would otherwise move the buttons just as the person reaches for them.
  if (offer.isLoading) return null
  return (
    <section
      ref={leavesFocusToLog}
      data-part="ask"
      aria-label="Waiting for you"
      className="min-h-0 overflow-y-auto rounded-[14px] border border-wait-line bg-wait-wash px-3.5 py-3"
    >
      <fieldset disabled={locked} onClickCapture={dropSecondClick} className="grid min-w-0 grid-cols-1 gap-2.5">
        {ask.kind === 'approval' && (
          <ApprovalAsk ask={ask} onReply={onReply} isAtLimit={isAtLimit} offer={offer.data} hook={hook} />
        )}
        {ask.kind === 'limit' && <LimitAsk ask={ask} onReply={onReply} />}
        {ask.kind === 'form' && <FormAsk ask={ask} onReply={onReply} />}
        {ask.kind === 'url' && <UrlAsk ask={ask} onReply={onReply} />}
        {error && <Notice alert level="error" text={error.message} />}
        {behind > 0 && <p className="text-xs text-soft">{behind} more after this one</p>}
      </fieldset>
    </section>
  )
}
