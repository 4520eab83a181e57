import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import { useMemo } from 'react'
import { useStore } from 'zustand'
import type { Offer } from '../backends/backend'
import type { AgentList, BackendInfo, BackendSummary, ConversationSummary, HostInfo } from '../engine/api/contract'
import { type Chat, useChat } from './chat'

type Query<Data> = { queryKey: readonly unknown[]; queryFn: () => Promise<Data>; staleTime: number }

/** The feed invalidates these queries, so they are never refetched for any other reason. */
function engineQuery<Data>({ client }: Chat, path: string): Query<Data> {
  return {
    queryKey: [path.startsWith('/backend') ? 'backends' : path.slice(1), path],
    queryFn: () => client.request<Data>('GET', path),
    staleTime: Number.POSITIVE_INFINITY,
  }
}

/** These queries cost the backend work, so they are refetched only when the tab regains the focus. */
function backendQuery<Data>({ client }: Chat, path: string, id = '', about: Record<string, string> = {}): Query<Data> {
  return {
    queryKey: ['backend', id, path, about],
    queryFn: () => client.request('GET', `/backend${path}?${new URLSearchParams({ id, ...about })}`),
    staleTime: 10_000,
  }
}

/** A backend that cannot be used is still shown under its name. Any other request to it reports the cause. */
function notConnected(id: string): BackendInfo {
  const can = { chooseAgent: false, chooseFolder: false, steer: false, fork: false }
  return { id, address: /^https?:/.test(id) ? id : undefined, protocol: '', protocolName: 'Agent', can }
}

const infoPath = (id?: string): string => (id === undefined ? '/backend' : `/backend?id=${encodeURIComponent(id)}`)

/** From now on, this tab's new conversations go to this backend. */
export function pinBackend({ queries, drafts }: Chat, info: BackendInfo): void {
  queries.setQueryData(['backends', infoPath(info.id)], info)
  drafts.setState({ backend: info.id })
}

/** Even a fixed offer holds only for one protocol, which another tab can change. */
function readOffersAgain({ queries }: Chat, backendId: string): void {
  const queryKey = ['backend', backendId, '/offer']
  queries.removeQueries({ queryKey, type: 'inactive' })
  void queries.invalidateQueries({ queryKey })
}

/** A tab starts on the engine's current backend, and stays there whatever another tab chooses. */
function infoQuery(chat: Chat, id: string | undefined): Query<BackendInfo> {
  const query = engineQuery<BackendInfo>(chat, infoPath(id))
  async function queryFn(): Promise<BackendInfo> {
    const info = await query.queryFn().catch((error: Error) => {
      if (id !== undefined && error.cause === 'not_connected') return notConnected(id)
      throw error
    })
    const known = chat.queries.getQueryData<BackendInfo>(query.queryKey)
    if (known && known.protocol !== info.protocol) readOffersAgain(chat, info.id)
    if (id === undefined && chat.drafts.getState().backend === undefined) pinBackend(chat, info)
    return info
  }
  return { ...query, queryFn }
}

/** The offer that was read for a new conversation holds for all of them, if it is fixed. */
function offerQuery(chat: Chat, backendId?: string, summary?: ConversationSummary, agent = ''): Query<Offer> {
  const forNew = backendQuery<Offer>(chat, '/offer', backendId, { agent })
  if (!summary || chat.queries.getQueryData<Offer>(forNew.queryKey)?.isFixed) return forNew
  return backendQuery(chat, '/offer', backendId, { conversation: summary.id })
}

function useEngineQuery<Data>(path: string): UseQueryResult<Data> {
  return useQuery(engineQuery<Data>(useChat(), path))
}

/** The tab's backend is undefined until a `useBackend` has read it and pinned it. */
function useBackendId(id?: string): string | undefined {
  return useStore(useChat().drafts, (state) => id ?? state.backend)
}

/** The query waits until the backend's `id` is known. */
function useBackendQuery<Data>(id: string | undefined, query: Query<Data>): UseQueryResult<Data> {
  return useQuery({
    ...query,
    enabled: id !== undefined,
    refetchOnMount: false,
    retryOnMount: false,
    refetchInterval: ({ state }) => (state.data as Offer | undefined)?.isIncomplete === true && !state.error && 1000,
  })
}

export function useHost(): HostInfo | undefined {
  return useEngineQuery<HostInfo>('/host').data
}

export function useBackends(): BackendSummary[] {
  return useEngineQuery<BackendSummary[]>('/backends').data ?? []
}

/** In this hook and those below, no id means the backend that this tab's new conversations go to. */
export function useBackend(id?: string): UseQueryResult<BackendInfo> {
  return useQuery(infoQuery(useChat(), useBackendId(id)))
}

export function useAgents(backendId?: string): UseQueryResult<AgentList> {
  const id = useBackendId(backendId)
  return useBackendQuery(id, backendQuery<AgentList>(useChat(), '/agents', id))
}

export function useOffer(summary: ConversationSummary | undefined, agent?: string): UseQueryResult<Offer> {
  const id = useBackendId(summary?.backend)
  return useBackendQuery(id, offerQuery(useChat(), id, summary, agent))
}

/** Waits only for the query's first fetch. A failed query gives undefined, and is not retried here. */
async function firstReading<Data>({ queries }: Chat, query: Query<Data>): Promise<Data | undefined> {
  const known = queries.getQueryState<Data>(query.queryKey)
  return known?.errorUpdateCount ? known.data : queries.ensureQueryData(query).catch(() => undefined)
}

export const readBackend = (chat: Chat, id?: string): Promise<BackendInfo | undefined> =>
  firstReading(chat, infoQuery(chat, id ?? chat.drafts.getState().backend))

export const readAgents = (chat: Chat, backendId: string): Promise<AgentList | undefined> =>
  firstReading(chat, backendQuery<AgentList>(chat, '/agents', backendId))

export const readOffer = (
  chat: Chat,
  backendId: string,
  summary?: ConversationSummary,
  agent?: string,
): Promise<Offer | undefined> => firstReading(chat, offerQuery(chat, backendId, summary, agent))

const erasedIn = (stored: ConversationSummary[]): string[] => stored.flatMap(({ id, erased }) => (erased ? id : []))

/** The conversations whose delete can no longer be undone. No other change to the list renders the caller. */
export function useErasedIds(): string[] | undefined {
  return useQuery({ ...engineQuery<ConversationSummary[]>(useChat(), '/conversations'), select: erasedIn }).data
}

/** The title that the list has now, for a caller that need not render when the list changes. */
export function storedTitleOf(chat: Chat, id: string): string | undefined {
  const stored = chat.queries.getQueryData<ConversationSummary[]>(engineQuery(chat, '/conversations').queryKey)
  return stored?.find((summary) => summary.id === id)?.title
}

/** The stored conversations and the sessions that only the backend has, the latest first. */
export function useConversations(): ConversationSummary[] {
  const stored = useEngineQuery<ConversationSummary[]>('/conversations').data
  const id = useBackendId()
  const remote = useBackendQuery(id, backendQuery<ConversationSummary[]>(useChat(), '/conversations', id)).data
  return useMemo(() => {
    const byId = new Map([...(remote ?? []), ...(stored ?? [])].map((summary) => [summary.id, summary]))
    return [...byId.values()].filter(({ deleted }) => !deleted).sort((a, b) => b.updatedAt - a.updatedAt)
  }, [stored, remote])
}
