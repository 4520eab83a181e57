import type { Choice, Offer, Setting, Settings } from '../../backends/backend'
import type { Chat } from '../../chat/chat'
import { type Drafts, NEW_DRAFT } from '../../chat/drafts'
import { readAgents, readBackend, readOffer } from '../../chat/lists'
import type { BackendInfo, ConversationSummary } from '../../engine/api/contract'

/** Where the next prompt goes, and what is known of its backend so far. */
export type Target = { id?: string; summary?: ConversationSummary; backend?: BackendInfo; offer?: Offer }

type AgentChoice = {
  agent?: string
  /** Empty once the conversation has an agent, which a session keeps. */
  agents: readonly Choice[]
}

/** The agent, folder and settings that the next prompt will use, and the alternatives. */
export type Choices = AgentChoice & {
  backend?: BackendInfo
  offer?: Offer
  cwd?: string
  choosesFolder: boolean
  /** The settings, each with the value that the next prompt will have. */
  settings: Setting[]
  /** The settings that the person has changed in this composer. */
  changed?: Settings
}

export const settingsKeyOf = ({ id, backend }: Target): string => id ?? `${NEW_DRAFT}${backend?.id}`

export function agentChoice({ id, summary }: Target, all: readonly Choice[], preferred?: string): AgentChoice {
  const agents = id === undefined || (summary && !summary.agent) ? all : []
  // The backend does not say which agent another client's session had, and a guess would be stored for good.
  const fallback = id === undefined || agents.length === 1 ? agents[0] : undefined
  return { agents, agent: summary?.agent ?? (agents.find((it) => it.id === preferred) ?? fallback)?.id }
}

export function otherChoices(
  { id, summary, backend, offer }: Target,
  folder: string,
  picked?: Settings,
): Omit<Choices, keyof AgentChoice> {
  const choosesFolder = id === undefined && backend?.can.chooseFolder === true
  const changes = (offer?.settings ?? []).flatMap(({ id: name, options }) => {
    const value = options.find((option) => option.id === picked?.[name])?.id
    return value === undefined ? [] : [[name, value] as const]
  })
  const changed = changes.length > 0 ? Object.fromEntries(changes) : undefined
  return {
    backend,
    offer,
    cwd: choosesFolder ? folder.trim() || undefined : summary?.cwd,
    choosesFolder,
    settings: offer?.settings.map((it) => ({ ...it, value: changed?.[it.id] ?? it.value })) ?? [],
    changed,
  }
}

/** A prompt can be sent before the page has heard from the backend, and must still go where the composer would say. */
export async function readChoices(chat: Chat, { id, summary, offer }: Target, text: string): Promise<Choices> {
  const key = id ?? NEW_DRAFT
  const { agents, settings, files, cwd }: Drafts = chat.drafts.getState()
  const backend = await readBackend(chat, summary?.backend)
  const all = backend && !summary?.agent ? await readAgents(chat, backend.id) : []
  const target = { id, summary, backend, offer }
  const choice = agentChoice(target, all ?? [], agents[key])
  const picked = settings[settingsKeyOf(target)]
  // An agent can take seconds to list its settings and commands, so only a prompt that depends on them waits.
  if (backend && !offer && (Object.keys(picked ?? {}).length > 0 || files[key]?.length || text.startsWith('/')))
    target.offer = await readOffer(chat, backend.id, summary, choice.agent)
  return { ...choice, ...otherChoices(target, cwd, picked) }
}
