import { useEffect, useRef, useState } from 'react'
import { useLocation } from 'wouter'
import { type SendMode, sendPrompt } from '../../chat/actions'
import { useChat } from '../../chat/chat'
import { changeFiles, draftOf, idempotencyKeyFor, NEW_DRAFT, setDraft } from '../../chat/drafts'
import type { ConversationSummary } from '../../engine/api/contract'
import { fileProblem } from '../../transcript/attachments'
import { readChoices } from './choices'
import { expandCommand } from './slash'
import { type Chooser, useChoices } from './use-choices'

export type Sender = Chooser & {
  sending: boolean
  error?: string
  /** Sends the text with the draft's attachments. `to` is another conversation with the same agent, such as a fork. */
  send: (text: string, options?: { way?: SendMode; to?: string }) => void
  /** Cancels a first prompt that has no conversation yet. */
  cancel: () => void
}

/** Sends prompts to the open conversation, or starts one. A draft is cleared only once its prompt is in the log. */
export function useSender(openId: string | undefined, summary: ConversationSummary | undefined): Sender {
  const chat = useChat()
  const { drafts } = chat
  const [, navigate] = useLocation()
  const choices = useChoices(openId, summary)
  const [attempts, setAttempts] = useState<Record<string, { error?: string } | undefined>>({})
  const underWay = useRef(new Map<string, AbortController>())
  const latestId = useRef(openId)
  useEffect(() => {
    latestId.current = openId
  })

  async function send(typed: string, id: string | undefined, way?: SendMode): Promise<void> {
    const key = id ?? NEW_DRAFT
    if (underWay.current.has(key)) return
    const report = (attempt?: { error?: string }): void => setAttempts((all) => ({ ...all, [key]: attempt }))
    const files = drafts.getState().files[key] ?? []
    const aborter = new AbortController()
    const { signal } = aborter
    underWay.current.set(key, aborter)
    report({})
    try {
      const known = { id: openId, summary, offer: choices.offer }
      const cancelled = new Promise<never>((_, reject) => signal.addEventListener('abort', reject))
      const chosen = await Promise.race([readChoices(chat, known, typed), cancelled])
      const { agent, agents, cwd, changed: settings, offer } = chosen
      // The composer already shows what is wrong with the files.
      if (offer && fileProblem(files, offer.files)) aborter.abort()
      signal.throwIfAborted()
      if (!agent && agents.length > 0)
        throw new Error('Choose the agent that this session ran on: the server does not say which it was.')
      const text = expandCommand(typed.trim() ? typed : files.map(({ name }) => name).join(', '), offer?.commands)
      const backend = id === undefined ? (chosen.backend?.id ?? drafts.getState().backend) : summary?.backend
      const attempt = idempotencyKeyFor(drafts, key, [id ?? backend, text, ...files.map((file) => file.id)].join())
      const target = await sendPrompt(chat, {
        id,
        way,
        text,
        files,
        agent,
        cwd,
        settings,
        backend,
        key: attempt.key,
        signal,
        queuesIfBusy: true,
      })
      attempt.settled()
      const [now, left] = [draftOf(drafts.getState(), key), drafts.getState().files[key] ?? []]
      setDraft(drafts, key, '')
      setDraft(drafts, target, now.startsWith(typed) ? now.slice(typed.length) : now)
      changeFiles(drafts, key, () => [])
      changeFiles(drafts, target, () => left.filter((file) => !files.includes(file)))
      if (id === undefined && latestId.current === undefined) navigate(`/c/${target}`)
      report()
    } catch (error) {
      report(signal.aborted ? undefined : { error: (error as Error).message })
    }
    underWay.current.delete(key)
  }

  const attempt = attempts[openId ?? NEW_DRAFT]
  return {
    ...choices,
    sending: attempt !== undefined && !attempt.error,
    error: attempt?.error,
    send: (text, { way, to = openId } = {}) => void send(text, to, way),
    cancel: () => underWay.current.get(openId ?? NEW_DRAFT)?.abort(),
  }
}
