import type { ReactElement } from 'react'
import { setDraft } from '../../chat/drafts'
import { keptKey } from '../../chat/use-kept'
import { useChatView, useLastExchange, useRunsInOtherTab } from '../../chat/view'
import type { Answer, RuleOffer } from '../../engine/api/contract'
import { isAtApprovalLimit } from '../../transcript/model'
import { type AskCardProps, useEnvironment } from '../environment'
import { lazyPart } from '../lazy-part'
import { Notice } from '../notice'
import { dropSecondClick } from '../second-click'
import { useAction } from '../use-action'
import { useFocus, useFocusRescue } from '../use-focus'
import { ApprovalAsk } from './approval-ask'
import { LimitAsk } from './limit-ask'
import { UrlAsk } from './url-ask'

const FormAsk = lazyPart('The form', async () => (await import('./form-ask')).FormAsk)

export function AskCard({ id, ask, behind, offer }: AskCardProps & { offer?: RuleOffer }): ReactElement {
  const { reply: sendReply } = useEnvironment()
  const { start, status, error } = useAction()
  const { focusComposer, focusLog } = useFocus()
  const card = useFocusRescue<HTMLElement>()
  const { capabilities, drafts } = useChatView()
  const index = useLastExchange(id, (exchange) => exchange.index)
  const draftKey = keptKey(id, `ask:${index}:${ask.id}`)
  const inOtherTab = useRunsInOtherTab(id)
  const isAtLimit = useLastExchange(id, isAtApprovalLimit) ?? false
  const hook = useLastExchange(id, ({ hooks }) =>
    hooks.find(({ askId, status, decision }) => askId === ask.id && (status !== 'passed' || decision === 'ask')),
  )
  const locked = status === 'pending' || status === 'done' || !capabilities.replies || inOtherTab
  function onReply(reply: Answer): void {
    if (locked) return
    // The card is about to unmount. The focus moves away, so that a held key cannot answer the next ask.
    if (!matchMedia('(pointer: coarse)').matches) focusComposer()
    else focusLog()
    start(() => sendReply(id, ask.id, reply).then(() => setDraft(drafts, draftKey, '')))
  }

  return (
    <section
      ref={card}
      data-part="ask"
      aria-label="Waiting for you"
      className="min-h-0 overflow-y-auto rounded-[14px] border border-wait-line bg-wait-wash px-3.5 py-3"
    >
      <fieldset disabled={locked} onClickCapture={dropSecondClick} className="grid min-w-0 grid-cols-1 gap-2.5">
        {ask.kind === 'approval' && (
          <ApprovalAsk
            draftKey={draftKey}
            ask={ask}
            onReply={onReply}
            isAtLimit={isAtLimit}
            offer={offer}
            hook={hook}
          />
        )}
        {ask.kind === 'limit' && <LimitAsk ask={ask} onReply={onReply} />}
        {ask.kind === 'form' && <FormAsk draftKey={draftKey} ask={ask} onReply={onReply} />}
        {ask.kind === 'url' && <UrlAsk ask={ask} onReply={onReply} />}
        {error && <Notice alert level="error" text={error} />}
        {behind > 0 && <p className="text-xs text-soft">{behind} more after this one</p>}
      </fieldset>
    </section>
  )
}
