import type { ReactElement } from 'react'
import { useLastExchange } from '../../chat/view'
import { checkOn } from '../../transcript/decisions'
import { useEnvironment } from '../environment'

/** Shows only the oldest ask, since asks are answered in order. It never takes the focus. */
export function OpenAsk({ id }: { id: string }): ReactElement | null {
  const { AskCard, HookChips } = useEnvironment()
  const [ask, ...later] = useLastExchange(id, (exchange) => exchange.asks) ?? []
  const check = useLastExchange(id, (exchange) => exchange.asks[0] && checkOn(exchange, exchange.asks[0]))
  const index = useLastExchange(id, (exchange) => exchange.index) ?? 0
  if (check && HookChips)
    return (
      <div className="flex px-1 text-xs text-soft">
        <HookChips id={id} exchange={index + 1} checks={[check]} />
      </div>
    )
  return ask ? <AskCard key={`${id}:${ask.id}`} id={id} ask={ask} behind={later.length} /> : null
}
