import { useEffect } from 'react'
import { useStore } from 'zustand'
import type { Choice, Offer, Setting, Settings } from '../../backends/backend'
import { useChat, useLastExchange } from '../../chat/chat'
import { NEW_DRAFT } from '../../chat/drafts'
import { useAgents, useBackend, useOffer } from '../../chat/lists'
import type { BackendInfo, ConversationSummary } from '../../engine/contract'

/** What the next prompt will run on, and what else it could. */
export type Choices = {
  backend?: BackendInfo
  offer?: Offer
  agent?: string
  /** Empty once the conversation has an agent, which a session keeps. */
  agents: readonly Choice[]
  cwd?: string
  choosesFolder: boolean
  /** Each with the value that the next prompt will have. */
  settings: Setting[]
  /** The part of them that was chosen here. */
  changed?: Settings
  chooseAgent: (agent: string) => void
  choose: (setting: string, value: string) => void
}

export function useChoices(id: string | undefined, summary: ConversationSummary | undefined): Choices {
  const { drafts } = useChat()
  const key = id ?? NEW_DRAFT
  const backend = useBackend(summary?.backend).data
  const all = useAgents(summary?.backend).data ?? []
  const preferred = useStore(drafts, (state) => state.agents[key])
  const folder = useStore(drafts, (state) => state.cwd.trim() || undefined)

  const agents = id === undefined || (summary && !summary.agent) ? all : []
  // The backend does not say which agent another client's session had, and a guess would be stored for good.
  const fallback = id === undefined || agents.length === 1 ? agents[0] : undefined
  const agent = summary?.agent ?? (agents.find((it) => it.id === preferred) ?? fallback)?.id
  const choosesFolder = id === undefined && backend?.can.chooseFolder === true

  const { data: offer, refetch } = useOffer(summary, agent)
  const settingsKey = id ?? `${NEW_DRAFT}${backend?.id}`
  const picked = useStore(drafts, (state) => state.settings[settingsKey])
  const endedAt = useLastExchange(id, ({ end }) => end?.at)
  useEffect(() => {
    if (id === undefined || endedAt === undefined) return
    // An agent can change its own mode, and learn new commands. What was sent then gives way to what it says.
    void refetch().then(() =>
      drafts.setState(({ settings }) => {
        const unsent = Object.entries(settings[id] ?? {}).filter(([name, value]) => summary?.settings?.[name] !== value)
        return { settings: { ...settings, [id]: Object.fromEntries(unsent) } }
      }),
    )
  }, [id, endedAt, refetch, drafts, summary?.settings])
  const changes = (offer?.settings ?? []).flatMap(({ id: name, options }) => {
    const value = options.find((option) => option.id === picked?.[name])?.id
    return value === undefined ? [] : [[name, value] as const]
  })
  const changed = changes.length > 0 ? Object.fromEntries(changes) : undefined

  return {
    backend,
    offer,
    agent,
    agents,
    cwd: choosesFolder ? folder : summary?.cwd,
    choosesFolder,
    settings: offer?.settings.map((it) => ({ ...it, value: changed?.[it.id] ?? it.value })) ?? [],
    changed,
    chooseAgent: (next) => drafts.setState((state) => ({ agents: { ...state.agents, [key]: next } })),
    choose: (name, value) =>
      drafts.setState((state) => ({ settings: { ...state.settings, [settingsKey]: { ...picked, [name]: value } } })),
  }
}
