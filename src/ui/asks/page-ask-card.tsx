import { type ReactElement, useMemo } from 'react'
import { useRuleOffer } from '../../chat/rules'
import { type AskCardProps, EnvironmentContext, useEnvironment } from '../environment'
import { AllowEveryTool } from './allow-every-tool'
import { AskCard } from './ask-card'
import { AskKeys } from './ask-keys'

/** The ask with the approval rules that the engine offers for it, and the page's commands. */
export function PageAskCard(props: AskCardProps): ReactElement | null {
  const offer = useRuleOffer(props.id, props.ask)
  const outer = useEnvironment()
  const environment = useMemo(() => ({ ...outer, AskKeys, AllowEveryTool }), [outer])
  // The card waits for the offer, which would otherwise move the buttons just as the person reaches for them.
  if (offer.isLoading) return null
  return (
    <EnvironmentContext value={environment}>
      <AskCard {...props} offer={offer.data} />
    </EnvironmentContext>
  )
}
