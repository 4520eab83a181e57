import type { ReactElement } from 'react'
import { useRuleOffer } from '../../chat/rules'
import type { AskCardProps } from '../environment'
import { AskCard } from './ask-card'

/** The ask with the approval rules that the engine offers for it. */
export function PageAskCard(props: AskCardProps): ReactElement | null {
  const offer = useRuleOffer(props.id, props.ask)
  // The card waits for the offer, which would otherwise move the buttons just as the person reaches for them.
  return offer.isLoading ? null : <AskCard {...props} offer={offer.data} />
}
