import { type UseMutationResult, useMutation } from '@tanstack/react-query'
import type { BackendInfo, Connect, NewConversation } from '../engine/contract'
import type { Reply } from '../transcript/events'
import { useChat } from './chat'

type Action<Input, Result = void> = UseMutationResult<Result, Error, Input>

const pathOf = (id: string): string => `/conversations/${encodeURIComponent(id)}`

/** Without an id it starts a conversation. It gives the id either way. */
export function useSend(): Action<NewConversation & { id?: string; signal?: AbortSignal }, string> {
  const { client, queries } = useChat()
  return useMutation({
    async mutationFn({ id, signal, ...prompt }) {
      if (id === undefined) return (await client.request<{ id: string }>('POST', '/conversations', prompt, signal)).id
      await client.request('POST', `${pathOf(id)}/prompts`, prompt)
      return id
    },
    // A backend that takes a prompt is back, so what could not be read from it is worth another try.
    onSuccess: () => void queries.refetchQueries({ predicate: (query) => query.state.status === 'error' }),
  })
}

export function useStop(id: string): Action<void> {
  const { client } = useChat()
  return useMutation({ mutationFn: () => client.request('POST', `${pathOf(id)}/stop`) })
}

export function useSkipHooks(id: string): Action<void> {
  const { client } = useChat()
  return useMutation({ mutationFn: () => client.request('DELETE', `${pathOf(id)}/hooks`) })
}

export function useReply(id: string, askId: string): Action<Reply> {
  const { client } = useChat()
  return useMutation({
    mutationFn: (reply) => client.request('POST', `${pathOf(id)}/asks/${encodeURIComponent(askId)}`, reply),
    gcTime: 0,
  })
}

export function useRename(id: string): Action<string> {
  const { client } = useChat()
  return useMutation({ mutationFn: (title) => client.request('PATCH', pathOf(id), { title }) })
}

export function useConnect(): Action<Connect | { id: string }, BackendInfo> {
  const { client, queries } = useChat()
  return useMutation({
    mutationFn: (connect) => client.request('PUT', '/backend', connect),
    onSuccess: (info) => {
      queries.setQueryData(['engine', '/backend'], info)
      void queries.invalidateQueries({ queryKey: ['backend', info.id] })
    },
    // The cache would otherwise hold the token.
    gcTime: 0,
  })
}
