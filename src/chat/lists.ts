import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import { useMemo } from 'react'
import type { Offer } from '../backends/backend'
import type { AgentList, BackendInfo, BackendSummary, ConversationSummary, HostInfo } from '../engine/contract'
import { type Chat, useChat } from './chat'

type Query<Data> = { queryKey: readonly unknown[]; queryFn: () => Promise<Data>; staleTime: number }

/** The feed says when these change, so they are never read again for any other reason. */
function engineQuery<Data>({ client }: Chat, path: string): Query<Data> {
  return {
    queryKey: [path === '/conversations' ? 'conversations' : 'backends', path],
    queryFn: () => client.request<Data>('GET', path),
    staleTime: Number.POSITIVE_INFINITY,
  }
}

/** These cost the backend work, so they are read again only when the person comes back to the tab. */
function backendQuery<Data>({ client }: Chat, path: string, id = '', about: Record<string, string> = {}): Query<Data> {
  return {
    queryKey: ['backend', id, path, about],
    queryFn: () => client.request('GET', `/backend${path}?${new URLSearchParams({ id, ...about })}`),
    staleTime: 10_000,
  }
}

const infoPath = (id?: string): string => (id === undefined ? '/backend' : `/backend?id=${encodeURIComponent(id)}`)
const offerSubject = (summary?: ConversationSummary, agent = ''): Record<string, string> =>
  summary ? { conversation: summary.id } : { agent }

function useEngineQuery<Data>(path: string): UseQueryResult<Data> {
  return useQuery(engineQuery<Data>(useChat(), path))
}

function useBackendQuery<Data>(path: string, backendId?: string, about?: Record<string, string>): UseQueryResult<Data> {
  const currentId = useBackend().data?.id
  const id = backendId ?? currentId
  const query = backendQuery<Data>(useChat(), path, id, about)
  return useQuery({ ...query, enabled: id !== undefined, refetchOnMount: false, retryOnMount: false })
}

export function useHost(): HostInfo | undefined {
  return useEngineQuery<HostInfo>('/host').data
}

export function useBackends(): BackendSummary[] {
  return useEngineQuery<BackendSummary[]>('/backends').data ?? []
}

/** Without an id, here and below, the backend that new conversations go to. */
export function useBackend(id?: string): UseQueryResult<BackendInfo> {
  return useEngineQuery(infoPath(id))
}

export function useAgents(backendId?: string): UseQueryResult<AgentList> {
  return useBackendQuery('/agents', backendId)
}

export function useOffer(summary: ConversationSummary | undefined, agent?: string): UseQueryResult<Offer> {
  return useBackendQuery('/offer', summary?.backend, offerSubject(summary, agent))
}

/** Waits only for a first reading. One that has failed gives nothing, and is not tried again here. */
async function firstReading<Data>({ queries }: Chat, query: Query<Data>): Promise<Data | undefined> {
  const known = queries.getQueryState<Data>(query.queryKey)
  return known?.errorUpdateCount ? known.data : queries.ensureQueryData(query).catch(() => undefined)
}

export const readBackend = (chat: Chat, id?: string): Promise<BackendInfo | undefined> =>
  firstReading(chat, engineQuery<BackendInfo>(chat, infoPath(id)))

export const readAgents = (chat: Chat, backendId: string): Promise<AgentList | undefined> =>
  firstReading(chat, backendQuery<AgentList>(chat, '/agents', backendId))

export const readOffer = (
  chat: Chat,
  backendId: string,
  summary?: ConversationSummary,
  agent?: string,
): Promise<Offer | undefined> =>
  firstReading(chat, backendQuery<Offer>(chat, '/offer', backendId, offerSubject(summary, agent)))

/** Those stored here and those that only the backend has, the latest first. */
export function useConversations(): ConversationSummary[] {
  const stored = useEngineQuery<ConversationSummary[]>('/conversations').data
  const remote = useBackendQuery<ConversationSummary[]>('/conversations').data
  return useMemo(() => {
    const byId = new Map([...(remote ?? []), ...(stored ?? [])].map((summary) => [summary.id, summary]))
    return [...byId.values()].filter(({ deleted }) => !deleted).sort((a, b) => b.updatedAt - a.updatedAt)
  }, [stored, remote])
}
