import { type ReactNode, useContext } from 'react'
import { placesOf } from '../../transcript/edit'
import type { Exchange } from '../../transcript/model'
import { callStatus } from '../../transcript/view'
import { CallView } from './lazy-call-view'
import { findView, ViewsContext } from './views'

/** The calls whose views have asked to stand outside the fold, in the order in which they were made. */
export function OutsideCalls({ conversationId, exchange }: { conversationId: string; exchange: Exchange }): ReactNode {
  const views = useContext(ViewsContext)
  if (!Object.keys(views).some((name) => findView(views, name)?.outsideFold)) return null
  const live = !exchange.end
  const calls = [...exchange.callAddresses].flatMap(([id]) => placesOf(exchange, id).map(({ call }) => call))
  return calls
    .sort((a, b) => a.order - b.order)
    .map((call) => {
      const view = findView(views, call.name)
      if (!view?.outsideFold) return null
      const status = callStatus(
        call,
        live,
        exchange.asks.some(({ callId }) => callId === call.id),
      )
      return (
        <CallView
          key={call.order}
          render={view.render}
          call={call}
          status={status}
          conversationId={conversationId}
          live={live}
        />
      )
    })
}
