import { type ReactElement, useEffect, useEffectEvent, useState } from 'react'
import { useLocation } from 'wouter'
import { markRead } from '../../chat/actions'
import { useChat } from '../../chat/chat'
import { storedTitleOf } from '../../chat/lists'
import { useChatState } from '../../chat/view'
import type { Attention as Need } from '../../engine/api/contract'
import { useCommand } from '../commands/registry'
import { usePreferences } from '../preferences'
import { byUrgency, ICONS, type TabStatus, wordsFor } from './tab-status'
import { useTitle } from './use-title'
import { isWatched, useWatching } from './watching'

const NONE = {}

/** Reports on conversations that are out of sight: in the tab's title and icon, to a screen reader, and by enabled alerts. */
export function Attention({ openId = '' }: { openId?: string }): ReactElement {
  const chat = useChat()
  const { client, store } = chat
  const all: Readonly<Record<string, Need>> = useChatState((state) => state.attention) ?? NONE
  const running = useChatState((state) => state.running)
  const [, navigate] = useLocation()
  const watching = useWatching(openId || undefined)
  const [said, setSaid] = useState({ key: '', text: '' })

  const { [openId]: here, ...elsewhere } = all
  const seen = watching && here && here.kind !== 'waiting' ? here.key : undefined
  useEffect(() => {
    if (seen !== undefined) markRead(client, openId)
  }, [seen, openId, client])

  const working = (isWorking: unknown): TabStatus | undefined => (isWorking ? { kind: 'working' } : undefined)
  const mostUrgent = byUrgency(seen === undefined ? all : elsewhere)[0]?.[1] ?? working(Object.keys(running).length)
  const kind = mostUrgent?.kind
  // A status beside a conversation's name is that conversation's own.
  const named = openId ? ((seen === undefined ? here : undefined) ?? working(running[openId])) : mostUrgent
  useTitle('status', named && wordsFor(named))
  useTitle('others', String(Object.keys(elsewhere).length || ''))
  useEffect(() => {
    const link = document.querySelector<HTMLLinkElement>('link[rel=icon]')
    if (!link) return undefined
    // The document names its icon by a relative address, which the router's next navigation would break.
    link.href = ICONS[kind ?? 'idle']
    return () => void (link.href = ICONS.idle)
  }, [kind])

  const order = byUrgency(all).map(([id]) => id)
  const next = order.length > Number(order.includes(openId)) && order[(order.indexOf(openId) + 1) % order.length]
  useCommand('attention', next ? () => navigate(`/c/${next}`) : undefined)

  const onNeed = useEffectEvent((id: string, need: Need) => {
    const title = storedTitleOf(chat, id) ?? 'A conversation'
    if (id !== openId) setSaid({ key: id + need.key, text: `${wordsFor(need)}: ${title}` })
    const { notices, sound } = usePreferences.getState()
    if (!(notices || sound) || isWatched(id)) return
    import('./alert').then(({ alert }) => alert(id, need, title, () => navigate(`/c/${id}`))).catch(() => {})
  })
  useEffect(
    () =>
      store.subscribe(({ attention }, { attention: before }) => {
        // The state from before the page opened raises no alert.
        if (!before || attention === before) return
        for (const [id, need] of Object.entries(attention ?? {})) if (need.key !== before[id]?.key) onNeed(id, need)
      }),
    [store],
  )

  return (
    <p role="status" aria-label="Other conversations" className="sr-only">
      {/* A new node, or the same words a second time would not be spoken. */}
      <span key={said.key}>{said.text}</span>
    </p>
  )
}
