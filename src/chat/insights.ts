import {
  keepPreviousData,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  usePrefetchQuery,
  useQuery,
} from '@tanstack/react-query'
import type { ExportFormat, Insights } from '../engine/api/audit-contract'
import { useChat } from './chat'

/** A query that names a person, or `*` for everyone, is about the team's audit. */
function pathOf(route: string, query: string): string {
  const params = new URLSearchParams(query)
  const base = params.has('person') ? '/team/audit' : '/audit'
  if (params.get('person') === '*') params.delete('person')
  return `${base}/${route}?${params}`
}

/** `query` holds the engine's filters. The last result stays while the next one loads. */
export function useInsights(query: string): UseQueryResult<Insights> {
  const { client } = useChat()
  const path = pathOf('insights', query)
  const options = {
    queryKey: ['audit', path],
    queryFn: () => client.request<Insights>('GET', path),
    staleTime: 1000,
  }
  // React delays a lazy page's first commit by up to 300 ms, and useQuery would not fetch until then.
  usePrefetchQuery(options)
  return useQuery({ ...options, placeholderData: keepPreviousData })
}

export function useExport(query: string): UseMutationResult<Blob, Error, ExportFormat> {
  const { client } = useChat()
  return useMutation({ mutationFn: (format) => client.file(pathOf(`export.${format}`, query)), gcTime: 0 })
}
