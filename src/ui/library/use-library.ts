import { useLocation } from 'wouter'
import { useChat } from '../../chat/chat'
import type { ConversationSummary } from '../../engine/api/contract'
import { focusComposer } from '../composer/focus-composer'
import { showToast } from './toast'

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
  const { client, store } = useChat()
  const [path, navigate] = useLocation()
  const open = (id: string): void => {
    navigate(`/c/${id}`)
    focusComposer()
  }
  const restore = reporting(async (id: string) => {
    store.setState(({ deleted }) => ({ deleted: deleted.filter((it) => it !== id) }))
    await client.request('POST', `/conversations/${id}/restore`)
    store.setState({ problem: undefined })
    showToast({ text: 'The conversation is back.', brief: true })
    open(id)
  })
  return {
    restore,
    pin: reporting(({ id, pinned }) => client.request('PATCH', `/conversations/${id}`, { pinned: !pinned })),
    remove: reporting(async ({ id, title }) => {
      const verb = ['working', 'waiting'].includes(store.getState().running[id] ?? '')
        ? 'Stopped and deleted'
        : 'Deleted'
      await client.request('DELETE', `/conversations/${id}`)
      showToast({ text: `${verb} “\u2068${title}\u2069”.`, offersUndo: true })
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
