import { type ReactElement, useEffect, useState } from 'react'
import { Link } from 'wouter'
import { type Chat, ChatProvider, createChat } from '../../chat/chat'
import type { EngineFetch } from '../../chat/engine-client'
import type { SharedConversation } from '../../engine/api/team-contract'
import { EMPTY_TRANSCRIPT } from '../../transcript/model'
import { reduceAll } from '../../transcript/reduce'
import { useTitle } from '../attention/use-title'
import { useShortcuts } from '../commands/use-shortcuts'
import { Log } from '../conversation/log'
import { Notice } from '../notice'
import { PageEnvironment } from '../page-environment'

const REFRESH_MS = 3000

/** The chat's components ask for a conversation's files, which a reader gets through the share. */
function readOnlyChat(fetch: EngineFetch): Chat {
  const chat = createChat((url, init) => fetch(url.replace('/conversations/', '/shared/'), init))
  return { ...chat, capabilities: { prompts: false, replies: false } }
}

/** A colleague's conversation. It follows what the owner adds, and goes when the owner stops sharing. */
export function SharedPage({ id, fetch }: { id: string; fetch: EngineFetch }): ReactElement {
  const [chat] = useState(() => readOnlyChat(fetch))
  const [shown, setShown] = useState<{ title?: string; owner: string }>()
  const [problem, setProblem] = useState<string>()
  useTitle('page', shown?.title)
  useShortcuts()
  useEffect(() => {
    let [stamp, isReading] = ['', false]
    async function read(): Promise<void> {
      if (isReading || (stamp && document.hidden)) return
      isReading = true
      try {
        const { events, ...about } = await chat.client.request<SharedConversation>(
          'GET',
          `/shared/${encodeURIComponent(id)}?${new URLSearchParams({ stamp })}`,
        )
        stamp = about.stamp
        setProblem(undefined)
        if (!events) return
        chat.store.setState({
          transcripts: new Map([
            [id, { transcript: reduceAll(EMPTY_TRANSCRIPT, events), cursor: events.length, lastAt: 0 }],
          ]),
        })
        setShown(about)
      } catch (error) {
        setProblem((error as Error).message)
        if ((error as Error).cause === 'not_found') setShown(undefined)
        stamp = ''
      } finally {
        isReading = false
      }
    }
    void read()
    const timer = setInterval(() => void read(), REFRESH_MS)
    return () => clearInterval(timer)
  }, [chat, id])

  return (
    <ChatProvider chat={chat}>
      <PageEnvironment>
        <main className="@container flex h-dvh flex-col">
          <header className="flex min-h-12 shrink-0 items-center gap-2.5 border-b border-line px-4 md:px-6">
            <div className="flex min-w-0 grow flex-col py-1 sm:flex-row sm:items-baseline sm:gap-2.5">
              <h1 dir="auto" className="truncate font-semibold">
                {shown?.title ?? 'Shared conversation'}
              </h1>
              {shown && <p className="truncate text-xs text-soft sm:text-small">Shared by {shown.owner} · read-only</p>}
            </div>
            <Link href="/" className="text-button shrink-0">
              Your conversations
            </Link>
          </header>
          {problem && (
            <div className="column py-4">
              <Notice alert level="warning" text={problem} />
            </div>
          )}
          {shown && <Log id={id} />}
        </main>
      </PageEnvironment>
    </ChatProvider>
  )
}
