import { useEffect } from 'react'
import { useStore } from 'zustand'
import { NEW_DRAFT } from '../../chat/drafts'
import { useAgents, useBackend, useOffer } from '../../chat/lists'
import { useChatView, useLastExchange } from '../../chat/view'
import type { ConversationSummary } from '../../engine/api/contract'
import { agentChoice, type Choices, otherChoices, settingsKeyOf } from './choices'

export type Chooser = Choices & {
  offerError: Error | null
  chooseAgent: (agent: string) => void
  choose: (setting: string, value: string) => void
}

export function useChoices(id: string | undefined, summary: ConversationSummary | undefined): Chooser {
  const { drafts } = useChatView()
  const key = id ?? NEW_DRAFT
  const target = { id, summary, backend: useBackend(summary?.backend).data }
  const preferred = useStore(drafts, (state) => state.agents[key])
  const folder = useStore(drafts, (state) => state.cwd)
  const choice = agentChoice(target, useAgents(summary?.backend).data ?? [], preferred)

  const { data: offer, error: offerError, refetch } = useOffer(summary, choice.agent)
  const settingsKey = settingsKeyOf(target)
  const picked = useStore(drafts, (state) => state.settings[settingsKey])
  const endedAt = useLastExchange(id, ({ end }) => (offer?.isFixed ? undefined : end?.at))
  useEffect(() => {
    if (id === undefined || endedAt === undefined) return
    // An agent can change its own mode and gain commands. After a run, the settings that it reports replace those that
    // were sent.
    void refetch().then(() =>
      drafts.setState((state) => {
        const { settings } = state
        if (!settings[id]) return state
        const unsent = Object.entries(settings[id]).filter(([name, value]) => summary?.settings?.[name] !== value)
        return { settings: { ...settings, [id]: Object.fromEntries(unsent) } }
      }),
    )
  }, [id, endedAt, refetch, drafts, summary?.settings])

  return {
    ...choice,
    ...otherChoices({ ...target, offer }, folder, picked),
    offerError,
    chooseAgent: (next) => drafts.setState((state) => ({ agents: { ...state.agents, [key]: next } })),
    choose: (name, value) =>
      drafts.setState((state) => ({ settings: { ...state.settings, [settingsKey]: { ...picked, [name]: value } } })),
  }
}
