import {
  keepPreviousData,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/react-query'
import type { Choice } from '../backends/backend'
import type { ChangeSet, FileTexts, Project, Revert } from '../engine/api/project-contract'
import { useChat } from './chat'

type Query = Record<string, string | number | undefined>

function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]))
  return `${path}?${new URLSearchParams(given)}`
}

/** Files change without the feed's knowledge, so each of these is read again when the tab regains the focus. */
function useReading<Data>(
  path: string,
  options: { version?: unknown; keepsLast?: boolean; enabled?: boolean } = {},
): UseQueryResult<Data> {
  const { client } = useChat()
  return useQuery<Data>({
    queryKey: ['project', path, options.version],
    queryFn: () => client.request<Data>('GET', path),
    placeholderData: options.keepsLast ? keepPreviousData : undefined,
    enabled: options.enabled,
    staleTime: 2000,
  })
}

const pathOf = (id: string): string => `/conversations/${encodeURIComponent(id)}`

/** In this hook and those below, a new `version` reads the data again. */
export function useProject(backend: string, folder: string | undefined, version: unknown): Project | undefined {
  return useReading<Project>(withQuery('/project', { backend, folder }), { version, keepsLast: true }).data
}

export function useFolders(backend: string, q: string, enabled: boolean): UseQueryResult<string[]> {
  return useReading(withQuery('/project/folders', { backend, q }), { keepsLast: true, enabled })
}

export function useFileMatches(backend: string, folder: string | undefined, q: string): UseQueryResult<string[]> {
  return useReading(withQuery('/project/files', { backend, folder, q }), { keepsLast: true })
}

/** `exchange` counts from 1. Without it, these are the changes of the whole conversation. */
export function useChangeSet(id: string, exchange: number | undefined, version?: unknown): UseQueryResult<ChangeSet> {
  return useReading(withQuery(`${pathOf(id)}/changes`, { exchange }), { version })
}

export function useFileTexts(
  id: string,
  exchange: number | undefined,
  path: string,
  version?: unknown,
): UseQueryResult<FileTexts> {
  return useReading(withQuery(`${pathOf(id)}/changes/file`, { exchange, path }), { version })
}

export function useRevert(id: string): UseMutationResult<void, Error, Revert> {
  const { client, queries } = useChat()
  return useMutation({
    mutationFn: (request) => client.request('POST', `${pathOf(id)}/reverts`, request),
    onSettled: () => queries.invalidateQueries({ queryKey: ['project'] }),
  })
}

export function useLogins(backend: string): Choice[] {
  return useReading<Choice[]>(withQuery('/backend/logins', { id: backend })).data ?? []
}

export function useLogIn(backend: string): UseMutationResult<{ url?: string; message?: string }, Error, string> {
  const { client, queries } = useChat()
  return useMutation({
    mutationFn: (method) => client.request('POST', withQuery('/backend/logins', { id: backend }), { method }),
    onSuccess: () => queries.invalidateQueries({ queryKey: ['backend', backend] }),
  })
}
