import type { ReactElement } from 'react'
import type { Answer, RuleOffer } from '../../engine/api/contract'
import { useEnvironment } from '../environment'
import type { AskProps } from './ask-heading'

type Props = { ask: AskProps<'approval'>['ask']; offer?: RuleOffer; onReply: (answer: Answer) => void }

/** The ways to approve more than this one call, from the narrowest to the widest. */
export function LastingApprovals({ ask, offer, onReply }: Props): ReactElement {
  const { AllowEveryTool } = useEnvironment()
  const { conversation = [], always = [] } = offer?.rules ?? {}
  const isNarrow = conversation.some((rule) => rule.endsWith(')'))
  const rules = conversation.join(', ')
  const agentsOwn = offer?.keepsAlwaysHere ? undefined : ask.always
  const everywhere = (label: string): ReactElement => (
    <button
      type="button"
      title={`Adds ${always.join(', ')} to your approval rules`}
      className="text-button shrink-0"
      onClick={() => onReply({ decision: 'approve', remember: 'always' })}
    >
      {label}
    </button>
  )
  return (
    <div className="-mt-0.5 -mb-1 grid grid-cols-1">
      {isNarrow && (
        <div role="group" aria-label={`Always allow ${rules}`} className="flex flex-wrap items-center gap-x-4">
          <p className="max-w-full text-small text-soft wrap-anywhere">
            Always allow <code className="text-code text-ink">{rules}</code>
          </p>
          <button
            type="button"
            className="text-button"
            onClick={() => onReply({ decision: 'approve', remember: 'conversation' })}
          >
            In this conversation
          </button>
          {always.length > 0 && everywhere('For good')}
        </div>
      )}
      <div className="flex flex-wrap gap-x-4">
        {(agentsOwn || ask.tool) && (
          <button
            type="button"
            className="text-button text-start wrap-anywhere"
            onClick={() => onReply({ decision: 'approve', always: true })}
          >
            {agentsOwn ?? `Always allow ${ask.tool} in this conversation`}
          </button>
        )}
        {!isNarrow && always.length > 0 && everywhere('Allow it for good')}
        {AllowEveryTool && <AllowEveryTool />}
      </div>
    </div>
  )
}
