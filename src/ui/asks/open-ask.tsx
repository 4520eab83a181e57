import type { ReactElement } from 'react'
import { useLastExchange } from '../../chat/chat'
import { lazyPart } from '../lazy-part'

const AskCard = lazyPart('The request', async () => (await import('./ask-card')).AskCard)

/** Shows only the oldest ask, since asks are answered in order. It never takes the focus. */
export function OpenAsk({ id }: { id: string }): ReactElement | null {
  const [ask, ...later] = useLastExchange(id, (exchange) => exchange.asks) ?? []
  return ask ? <AskCard key={`${id}:${ask.id}`} id={id} ask={ask} behind={later.length} /> : null
}
