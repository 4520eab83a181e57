import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query'
import type { RuleOffer, Rules } from '../engine/api/contract'
import type { Ask } from '../transcript/events'
import { useChat } from './chat'

const RULES = ['conversations', '/rules']

/** `isLoading` is false for an ask that has no offer, as in a replay. */
export function useRuleOffer(id: string, ask: Ask): UseQueryResult<RuleOffer> {
  const { client, capabilities } = useChat()
  const path = `/conversations/${encodeURIComponent(id)}/asks/${encodeURIComponent(ask.id)}/rules`
  return useQuery({
    queryKey: ['rule-offer', path],
    queryFn: () => client.request<RuleOffer>('GET', path),
    enabled: ask.kind === 'approval' && capabilities.prompts,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
    retry: false,
  })
}

export function useRules(): UseQueryResult<Rules> {
  const { client } = useChat()
  return useQuery({ queryKey: RULES, queryFn: () => client.request<Rules>('GET', '/rules'), gcTime: 0 })
}

/** Without `conversation`, it removes a rule that was made for good. */
export function useRemoveRule(): UseMutationResult<unknown, Error, { rule: string; conversation?: string }> {
  const { client, queries } = useChat()
  return useMutation({
    mutationFn: ({ rule, conversation }) =>
      client.request('DELETE', `/rules?${new URLSearchParams({ rule, ...(conversation && { conversation }) })}`),
    onSettled: () => queries.invalidateQueries({ queryKey: RULES }),
  })
}
