import { useEffect, useRef, useState } from 'react'
import { useLocation } from 'wouter'
import { useStore } from 'zustand'
import type { Choice, Command, Setting } from '../../backends/backend'
import { useSend } from '../../chat/actions'
import { useChat, useLastExchange } from '../../chat/chat'
import { draftOf, keyFor, NEW_DRAFT, setDraft } from '../../chat/drafts'
import { useAgents, useBackend, useOffer } from '../../chat/lists'
import type { ConversationSummary } from '../../engine/contract'

export type Sender = {
  /** What the next prompt will run on. */
  agent?: string
  agents: readonly Choice[]
  cwd?: string
  /** False once the conversation has an agent, which a session keeps. */
  choosesAgent: boolean
  choosesFolder: boolean
  /** Each with the value that the next prompt will have. */
  settings: Setting[]
  commands: readonly Command[]
  sending: boolean
  error?: string
  send(text: string): void
  /** Gives up a first prompt that has no conversation yet. */
  cancel(): void
  chooseAgent(agent: string): void
  choose(setting: string, value: string): void
}

/** Sends prompts to the open conversation, or starts one. A draft is cleared only once its prompt is in the log. */
export function useSender(id: string | undefined, summary: ConversationSummary | undefined): Sender {
  const { drafts } = useChat()
  const [, navigate] = useLocation()
  const backend = useBackend(summary?.backend).data
  const agents = useAgents(summary?.backend).data ?? []
  const key = id ?? NEW_DRAFT
  const preferred = useStore(drafts, (state) => state.agents[key])
  const folder = useStore(drafts, (state) => state.cwd.trim() || undefined)
  const { mutateAsync } = useSend()
  const [attempts, setAttempts] = useState<Record<string, { error?: string } | undefined>>({})
  const underWay = useRef(new Map<string, AbortController>())
  const openId = useRef(id)
  useEffect(() => {
    openId.current = id
  })

  const choosesAgent = id === undefined || (summary !== undefined && !summary.agent)
  const chosen = agents.find((it) => it.id === preferred)
  // The backend does not say which agent another client's session had, and a guess would be stored for good.
  const fallback = id === undefined || agents.length === 1 ? agents[0] : undefined
  const agent = choosesAgent ? (chosen ?? fallback)?.id : summary?.agent
  const choosesFolder = id === undefined && backend?.can.chooseFolder === true
  const cwd = choosesFolder ? folder : summary?.cwd

  const { data: offer, refetch } = useOffer(summary, agent)
  const endedAt = useLastExchange(id, ({ end }) => end?.at)
  useEffect(() => {
    // An agent can change its own mode, and learn new commands.
    if (endedAt !== undefined) void refetch()
  }, [endedAt, refetch])
  const settingsKey = id ?? `${NEW_DRAFT}${backend?.id}`
  const picked = useStore(drafts, (state) => state.settings[settingsKey])
  const setPicked = (next?: Record<string, string>): void =>
    drafts.setState((state) => ({ settings: { ...state.settings, [settingsKey]: next } }))
  const changes = (offer?.settings ?? []).flatMap(({ id: name, options }) => {
    const value = options.find((option) => option.id === picked?.[name])?.id
    return value === undefined ? [] : [[name, value] as const]
  })
  const settings = changes.length > 0 ? Object.fromEntries(changes) : undefined

  async function send(text: string): Promise<void> {
    if (underWay.current.has(key)) return

    const report = (attempt?: { error?: string }): void => setAttempts((all) => ({ ...all, [key]: attempt }))
    if (choosesAgent && !agent && agents.length > 0) {
      return report({ error: 'Choose the agent that this session ran on: the server does not say which it was.' })
    }
    const aborter = new AbortController()
    underWay.current.set(key, aborter)
    report({})
    try {
      const attempt = keyFor(drafts, key, text)
      const target = await mutateAsync({
        id,
        text,
        agent,
        cwd,
        settings,
        backend: backend?.id,
        key: attempt.key,
        signal: aborter.signal,
      })
      attempt.settled()
      if (id !== undefined && settings) void refetch().then(() => setPicked())
      const typed = draftOf(drafts.getState(), key)
      setDraft(drafts, key, '')
      setDraft(drafts, target, typed.startsWith(text) ? typed.slice(text.length) : typed)
      if (id === undefined && openId.current === undefined) navigate(`/c/${target}`)
      report()
    } catch (error) {
      report(aborter.signal.aborted ? undefined : { error: (error as Error).message })
    }
    underWay.current.delete(key)
  }

  const attempt = attempts[key]
  return {
    agent,
    agents,
    cwd,
    choosesAgent: choosesAgent && backend?.can.chooseAgent === true,
    choosesFolder,
    settings: offer?.settings.map((it) => ({ ...it, value: settings?.[it.id] ?? it.value })) ?? [],
    commands: offer?.commands ?? [],
    choose: (setting, value) => setPicked({ ...picked, [setting]: value }),
    sending: attempt !== undefined && !attempt.error,
    error: attempt?.error,
    send: (text) => void send(text),
    cancel: () => underWay.current.get(key)?.abort(),
    chooseAgent: (next) => drafts.setState((state) => ({ agents: { ...state.agents, [key]: next } })),
  }
}
