import type { ReactNode } from 'react'
import { useAgents, useBackend, useHost } from '../../chat/lists'
import { useLastExchange } from '../../chat/view'
import type { ConversationSummary } from '../../engine/api/contract'
import { lazyPart } from '../lazy-part'

const MoveNotice = lazyPart('The connection', async () => (await import('./move-notice')).MoveNotice)
const ReconnectForm = lazyPart('The connection', async () => (await import('./reconnect-form')).ReconnectForm)

/** Says before a prompt is typed that the conversation's server cannot take it, and offers the way back. */
function ReconnectNotice({ summary: { id, backend: backendId } }: { summary: ConversationSummary }): ReactNode {
  const backend = useBackend(backendId).data
  const { error, dataUpdatedAt } = useAgents(backendId)
  const refusedAt = useLastExchange(id, ({ end }) => (end?.code === 'http_401' ? end.at : undefined))
  const canConnect = useHost()?.canConnect
  // A server may check the token only when it is sent a prompt.
  const needsToken = Boolean(backend?.needsToken) || error?.cause === 'http_401' || (refusedAt ?? 0) > dataUpdatedAt
  if (!backend?.address || !canConnect || !(needsToken || error?.cause === 'not_connected')) return null
  return <ReconnectForm address={backend.address} needsToken={needsToken} />
}

export function ConnectionNotices({ summary }: { summary: ConversationSummary }): ReactNode {
  const current = useBackend().data
  return (
    <>
      <ReconnectNotice summary={summary} />
      {current && current.id !== summary.backend && <MoveNotice summary={summary} current={current} />}
    </>
  )
}
