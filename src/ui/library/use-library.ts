import { useLocation } from 'wouter'
import { useChat } from '../../chat/chat'
import { useBackends, useConversations, useHost } from '../../chat/lists'
import type { ConversationSummary } from '../../engine/api/contract'
import { backendName } from '../format'
import { showToast } from '../toast'
import { useFocus } from '../use-focus'
import { deleteMessage } from './delete-message'

export type LibraryActions = {
  pin: (conversation: ConversationSummary) => void
  remove: (conversation: ConversationSummary) => void
  restore: (id: string) => void
  importLogs: (files: readonly File[]) => void
}

function reporting<Input>(work: (input: Input) => Promise<unknown>): (input: Input) => void {
  return (input) => void work(input).catch(({ message }: Error) => showToast({ text: message }))
}

export function useLibrary(): LibraryActions {
  const { focusComposer } = useFocus()
  const { client, store } = useChat()
  const backends = useBackends()
  const host = useHost()
  const conversations = useConversations()
  const [path, navigate] = useLocation()
  const open = (id: string): void => {
    navigate(`/c/${id}`)
    focusComposer()
  }
  const restore = reporting(async (id: string) => {
    const dropUndo = (): void => store.setState(({ deleted }) => ({ deleted: deleted.filter((it) => it !== id) }))
    try {
      await client.request('POST', `/conversations/${id}/restore`)
    } catch (error) {
      // The id is kept unless the undo time is over, so that the next Undo retries this same conversation.
      const { message, cause } = error as Error
      if (cause === 'erased') dropUndo()
      return showToast({ text: message, offersUndo: cause !== 'erased' })
    }
    dropUndo()
    store.setState({ problem: undefined })
    showToast({ text: 'The conversation is back.', brief: true })
    open(id)
  })
  return {
    restore,
    pin: reporting(({ id, pinned }) => client.request('PATCH', `/conversations/${id}`, { pinned: !pinned })),
    remove: reporting(async ({ id, title, backend: backendId, hasBackendCopy }) => {
      const wasRunning = ['working', 'waiting'].includes(store.getState().running[id] ?? '')
      const forks = conversations.filter(({ forkOf }) => forkOf?.id === id).length
      const backend = backends.find((it) => it.id === backendId)
      // The scripted agent's copy is only in memory.
      const copyAt = hasBackendCopy && backendId !== 'mock' ? backendName(backend ?? { id: backendId }) : undefined
      await client.request('DELETE', `/conversations/${id}`)
      const text = deleteMessage({ title, wasRunning, forks, staysInAudit: host?.keepsDeletedInAudit, copyAt })
      showToast({ text, offersUndo: true })
      store.setState(({ deleted }) => ({ deleted: [...deleted, id] }))
      if (path !== `/c/${id}`) return
      navigate('/', { replace: true })
      focusComposer()
    }),
    importLogs: reporting(async (files) => {
      const problems: string[] = []
      for (const file of files) {
        await client.request<{ id: string }>('POST', '/imports', file).then(
          ({ id }) => open(id),
          ({ message }: Error) => problems.push(`${file.name}: ${message}`),
        )
      }
      showToast(problems.length > 0 ? { text: problems.join(' ') } : { text: 'Imported.', brief: true })
    }),
  }
}
