import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import { useMemo } from 'react'
import type { AgentList, BackendInfo, ConversationSummary, HostInfo } from '../engine/contract'
import { useChat } from './chat'

/** The feed says when these change, so they are never read again for any other reason. */
function useEngineQuery<Data>(path: string): UseQueryResult<Data> {
  const { client } = useChat()
  return useQuery({
    queryKey: ['engine', path],
    queryFn: () => client.request<Data>('GET', path),
    staleTime: Number.POSITIVE_INFINITY,
  })
}

/** These cost the backend work, so they are read again only when the person comes back to the tab. */
function useBackendQuery<Data>(path: string): UseQueryResult<Data> {
  const { client } = useChat()
  const id = useBackend().data?.id
  const queryFn = (): Promise<Data> => client.request('GET', `/backend${path}`)
  return useQuery({
    queryKey: ['backend', id, path],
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

export function useBackend(): UseQueryResult<BackendInfo> {
  return useEngineQuery('/backend')
}

export function useAgents(): UseQueryResult<AgentList> {
  return useBackendQuery('/agents')
}

/** Those stored here and those that only the backend has, the latest first. */
export function useConversations(): ConversationSummary[] {
  const stored = useEngineQuery<ConversationSummary[]>('/conversations').data
  const remote = useBackendQuery<ConversationSummary[]>('/conversations').data
  return useMemo(() => {
    const byId = new Map([...(remote ?? []), ...(stored ?? [])].map((summary) => [summary.id, summary]))
    return [...byId.values()].sort((a, b) => b.updatedAt - a.updatedAt)
  }, [stored, remote])
}
