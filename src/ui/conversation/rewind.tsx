import { type ReactElement, type ReactNode, useEffect, useMemo, useRef } from 'react'
import { useLocation } from 'wouter'
import { fork, loadFile } from '../../chat/actions'
import { useChat } from '../../chat/chat'
import { restoreDraft } from '../../chat/drafts'
import type { Sender } from '../composer/use-sender'
import { useFocus } from '../use-focus'
import { type Rewind, RewindContext } from './rewind-context'

export function RewindProvider({
  id,
  sender,
  children,
}: {
  id: string
  sender: Sender
  children: ReactNode
}): ReactElement {
  const { focusComposer } = useFocus()
  const { client, drafts } = useChat()
  const [, navigate] = useLocation()
  const forks = (sender.backend?.can.fork ?? false) && !sender.offer?.cannotFork
  // Every prompt listens to the context, so it must not change with each render of the page.
  const latest = useRef(sender)
  useEffect(() => {
    latest.current = sender
  })
  const rewind = useMemo(
    (): Rewind => ({
      forks,
      async to(index, { text, files = [], sends }) {
        const loaded = await Promise.all(files.map((file) => loadFile(client, id, file)))
        const to = await fork(client, id, index + 1)
        restoreDraft(drafts, to, text, loaded)
        if (sends) latest.current.send(text, { to })
        navigate(`/c/${to}`)
        focusComposer()
      },
    }),
    [client, drafts, forks, id, navigate, focusComposer],
  )
  return <RewindContext value={rewind}>{children}</RewindContext>
}
