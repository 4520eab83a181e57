import type { ReactElement } from 'react'
import { useKept } from '../../chat/use-kept'
import { useChatView } from '../../chat/view'
import type { Answer, RuleOffer } from '../../engine/api/contract'
import type { HookReport } from '../../transcript/events'
import { LIMITS } from '../../transcript/limits'
import { withoutEscapes } from '../../transcript/terminal-escapes'
import { COMMANDS } from '../commands/catalog'
import { labelOf } from '../commands/keys'
import { isEnter } from '../enter-key'
import { useEnvironment } from '../environment'
import { ScrollBox } from '../scroll-box'
import { Action } from '../tools/action'
import { AskHeading, type AskProps } from './ask-heading'
import { LastingApprovals } from './lasting-approvals'

type Props = Pick<AskProps<'approval'>, 'ask'> & {
  onReply: (answer: Answer) => void
  draftKey: string
  isAtLimit: boolean
  offer?: RuleOffer
  /** The report of a permission hook that left this call to the person. */
  hook?: HookReport
}

function whyAsked({ offer, hook }: Props): string | undefined {
  const { rule, isUnsure } = offer?.askedBy ?? {}
  if (rule)
    return isUnsure
      ? `Upshot cannot tell whether the rule ${rule} covers this call, so it is yours to decide.`
      : `The rule ${rule} leaves this call to you.`
  if (hook?.status === 'passed')
    return `The hook ${hook.name} leaves this call to you. ${withoutEscapes(hook.text ?? '')}`
  return hook && `The hook ${hook.name} gave no verdict, so this call is yours to decide.`
}

export function ApprovalAsk(props: Props): ReactElement {
  const { ask, onReply, isAtLimit, offer } = props
  const why = whyAsked(props)
  const [reason = '', setReason] = useKept<string>(props.draftKey)
  const reject = (stop?: true): void => onReply({ decision: 'reject', reason: reason.trim() || undefined, stop })
  const approve = (): void => onReply({ decision: 'approve' })
  const { AskKeys } = useEnvironment()
  const { capabilities } = useChatView()
  return (
    <>
      {AskKeys && <AskKeys approve={approve} reject={reject} />}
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
      {why && <p className="text-small text-soft wrap-anywhere">{why}</p>}
      {isAtLimit && (
        <p className="text-small text-wait">
          {LIMITS.approvalsByRule} calls in a row have run without asking, so Upshot checks that you want this to go on.
          Approve to allow {LIMITS.approvalsByRule} more.
        </p>
      )}
      <div className="flex flex-wrap items-center gap-2">
        <button
          type="button"
          title={AskKeys ? `Once (${labelOf(COMMANDS.approve.keys)})` : 'Once'}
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
          onChange={({ target }) => setReason(target.value || undefined)}
          onKeyDown={(event) => {
            if (!isEnter(event) || !reason.trim()) return
            event.preventDefault()
            reject()
          }}
          className="field text-small @max-xl:order-first @xl:ms-6 @xl:w-0 @xl:grow"
        />
        <button
          type="button"
          title={AskKeys && labelOf(COMMANDS.reject.keys)}
          className="button"
          onClick={() => reject()}
        >
          Reject
        </button>
        <button type="button" className="button" onClick={() => reject(true)}>
          Reject and stop
        </button>
      </div>
      {capabilities.prompts && !isAtLimit && !offer?.needsPerson && (
        <LastingApprovals ask={ask} offer={offer} onReply={onReply} />
      )}
    </>
  )
}
