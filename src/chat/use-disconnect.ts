import { type UseMutationResult, useMutation } from '@tanstack/react-query'
import type { BackendInfo } from '../engine/api/contract'
import { useChat } from './chat'
import { pinBackend } from './lists'

/** Forgets a backend that was added in Connect. A tab that was on it moves to the engine's current one. */
export function useDisconnect(): UseMutationResult<BackendInfo, Error, string> {
  const chat = useChat()
  return useMutation({
    mutationFn: (id) => chat.client.request('DELETE', `/backend?id=${encodeURIComponent(id)}`),
    onSuccess(current, id) {
      if (chat.drafts.getState().backend === id) pinBackend(chat, current)
      void chat.queries.resetQueries({ queryKey: ['backend', id] })
    },
  })
}
