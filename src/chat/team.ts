import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query'
import { useChat } from './chat'

/** Reads one of the team server's routes afresh each time that a component shows it. */
export function useTeamQuery<Data>(path: string): UseQueryResult<Data> {
  const { client } = useChat()
  return useQuery({ queryKey: ['team', path], queryFn: () => client.request<Data>('GET', path), gcTime: 0 })
}

type Change = [method: 'POST' | 'PUT' | 'DELETE', path: string, body?: object]

/** Sends a change, and then reads again whatever `useTeamQuery` shows. Its result is not cached, since it may be a token. */
export function useTeamChange<Result = void>(): UseMutationResult<Result, Error, Change> {
  const { client, queries } = useChat()
  return useMutation({
    mutationFn: (change) => client.request<Result>(...change),
    onSuccess: () => queries.invalidateQueries({ queryKey: ['team'] }),
    gcTime: 0,
  })
}
