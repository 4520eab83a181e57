import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import { useMemo } from 'react'
import type { Offer } from '../backends/backend'
import type { AgentList, BackendInfo, BackendSummary, ConversationSummary, HostInfo } from '../engine/contract'
import { useChat } from './chat'

/** The feed says when these change, so they are never read again for any other reason. */
function useEngineQuery<Data>(path: string): UseQueryResult<Data> {
  const { client } = useChat()
  return useQuery({
    queryKey: [path === '/conversations' ? 'conversations' : 'backends', path],
    queryFn: () => client.request<Data>('GET', path),
    staleTime: Number.POSITIVE_INFINITY,
  })
}

/** These cost the backend work, so they are read again only when the person comes back to the tab. */
function useBackendQuery<Data>(
  path: string,
  backendId?: string,
  about: Record<string, string> = {},
): UseQueryResult<Data> {
  const { client } = useChat()
  const currentId = useBackend().data?.id
  const id = backendId ?? currentId
  const queryFn = (): Promise<Data> =>
    client.request('GET', `/backend${path}?${new URLSearchParams({ id: id ?? '', ...about })}`)
  return useQuery({
    queryKey: ['backend', id, path, about],
    queryFn,
    enabled: id !== undefined,
    staleTime: 10_000,
    refetchOnMount: false,
    retryOnMount: false,
  })
}

export function useHost(): HostInfo | undefined {
  return useEngineQuery<HostInfo>('/host').data
}

export function useBackends(): BackendSummary[] {
  return useEngineQuery<BackendSummary[]>('/backends').data ?? []
}

/** Without an id, here and below, the backend that new conversations go to. */
export function useBackend(id?: string): UseQueryResult<BackendInfo> {
  return useEngineQuery(id === undefined ? '/backend' : `/backend?id=${encodeURIComponent(id)}`)
}

export function useAgents(backendId?: string): UseQueryResult<AgentList> {
  return useBackendQuery('/agents', backendId)
}

export function useOffer(summary: ConversationSummary | undefined, agent = ''): UseQueryResult<Offer> {
  return useBackendQuery('/offer', summary?.backend, summary ? { conversation: summary.id } : { agent })
}

/** Those stored here and those that only the backend has, the latest first. */
export function useConversations(): ConversationSummary[] {
  const stored = useEngineQuery<ConversationSummary[]>('/conversations').data
  const remote = useBackendQuery<ConversationSummary[]>('/conversations').data
  return useMemo(() => {
    const byId = new Map([...(remote ?? []), ...(stored ?? [])].map((summary) => [summary.id, summary]))
    return [...byId.values()].filter(({ deleted }) => !deleted).sort((a, b) => b.updatedAt - a.updatedAt)
  }, [stored, remote])
}
