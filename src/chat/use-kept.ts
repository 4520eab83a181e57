import { useMemo } from 'react'
import { useStore } from 'zustand'
import { draftOf, setDraft } from './drafts'
import { useChatView } from './view'

/** The draft key of a conversation's unsent work other than its message. Erasing the conversation erases it too. */
export const keptKey = (id: string, what: string): string => `${id}#${what}`

/** State that is kept as a draft is, so that it outlasts leaving the conversation and a reload. It must hold no secret. */
export function useKept<Value>(key: string): [Value | undefined, (value: Value | undefined) => void] {
  const { drafts } = useChatView()
  const json = useStore(drafts, (state) => draftOf(state, key))
  const value = useMemo(() => (json ? (JSON.parse(json) as Value) : undefined), [json])
  return [value, (next) => setDraft(drafts, key, JSON.stringify(next) ?? '')]
}
