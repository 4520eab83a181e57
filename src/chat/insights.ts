import {
  keepPreviousData,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  usePrefetchQuery,
  useQuery,
} from '@tanstack/react-query'
import type { Insights } from '../engine/audit/contract'
import type { ExportFormat } from '../engine/audit/export'
import { useChat } from './chat'
import { BASE } from './engine-client'
import { useHost } from './lists'

/** `query` holds the engine's filters. The last result stays while the next one loads. */
export function useInsights(query: string): UseQueryResult<Insights> {
  const { client } = useChat()
  const path = `/audit/insights?${query}`
  const options = {
    queryKey: ['audit', path],
    queryFn: () => client.request<Insights>('GET', path),
    staleTime: 1000,
  }
  // React holds back a lazy page's first commit by up to 300 ms, and useQuery would not ask until then.
  usePrefetchQuery(options)
  return useQuery({ ...options, placeholderData: keepPreviousData })
}

/** Gives an address to save. The launcher's streams to disk, but an engine in the page has none, so it fills a blob. */
export function useExport(query: string): UseMutationResult<string, Error, ExportFormat> {
  const { client } = useChat()
  const isServed = useHost()?.keepsRuns
  return useMutation({
    async mutationFn(format) {
      const path = `/audit/export.${format}?${query}`
      return isServed ? BASE + path : URL.createObjectURL(await client.file(path))
    },
  })
}
