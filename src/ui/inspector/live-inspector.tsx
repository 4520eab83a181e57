import type { ReactElement } from 'react'
import { useSearch } from 'wouter'
import { useConversations, useHost } from '../../chat/lists'
import { useEntries } from '../../chat/use-entries'
import { Inspector } from './inspector'

export function LiveInspector({ id, onClose }: { id: string; onClose: () => void }): ReactElement {
  const log = useEntries(id)
  const own = useConversations().find((conversation) => conversation.id === id)?.cwd
  const fallback = useHost()?.cwd ?? ''
  const number = Number(new URLSearchParams(useSearch()).get('exchange'))
  const initial = Number.isInteger(number) && number > 0 ? number - 1 : undefined
  return (
    <Inspector
      key={initial}
      initial={initial}
      id={id}
      log={log}
      context={{ cwd: own ?? fallback, sessionId: id }}
      onClose={onClose}
    />
  )
}
