import { type ReactElement, useEffect } from 'react'
import { useRoute } from 'wouter'
import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import { type Chat, ChatProvider, createChat } from '../../chat/chat'
import { createDrafts } from '../../chat/drafts'
import type { EngineFetch } from '../../chat/engine-client'
import { shareAcrossTabs } from '../../chat/feed/shared-link'
import { fetchAsPerson } from '../../chat/fetch-as-person'
import { keepFiles } from '../../chat/keep-files'
import type { Me } from '../../engine/api/team-contract'
import { App } from '../app'
import { type Team, TeamContext } from '../team-context'
import { AccountButton } from './account-button'
import { SharedPage } from './shared-page'
import { type Refusal, SignInPage } from './sign-in-page'
import { TeamDialogs } from './team-dialogs'

type Session = { team: Team; chat: Chat; fetch: EngineFetch }

/** It outlasts a visit to the gallery, which unmounts this page. */
const state = createStore<{ session?: Session; refusal?: Refusal }>(() => ({}))

async function findOutWho(): Promise<void> {
  const { session } = state.getState()
  const response = await fetchAsPerson(session?.team.me.email ?? '')('/api/v1/me', {})
  const body: unknown = await response.json().catch(() => ({}))
  if (response.ok) return state.setState({ session: session ?? begin(body as Me), refusal: undefined })
  const isShutOut = response.status === 401 || response.status === 403
  if (isShutOut || !session)
    state.setState({ refusal: { ...(body as object), status: response.status, wasSignedIn: session !== undefined } })
}

function begin(me: Me): Session {
  const asPerson = fetchAsPerson(me.email)
  async function fetch(url: string, init: RequestInit): Promise<Response> {
    const response = await asPerson(url, init)
    if (response.status === 401) void findOutWho()
    return response
  }
  const chat = createChat(fetch, {
    drafts: keepFiles(createDrafts(`upshot.${me.email}`), `upshot.${me.email}`),
    share: (own) => shareAcrossTabs(own, () => undefined, me.email),
  })
  chat.store.subscribe(({ feedLost }, before) => feedLost && feedLost !== before.feedLost && void findOutWho())
  return { team: { me, Account: AccountButton, Dialogs: TeamDialogs }, chat, fetch }
}

/** The page on a team server. When a session ends, the drafts stay in the browser until the same person is back. */
export function TeamPage(): ReactElement | null {
  const { session, refusal } = useStore(state)
  const shareId = useRoute('/s/:id')[1]?.id
  useEffect(() => {
    const check = (): void => void (state.getState().refusal && findOutWho())
    void findOutWho()
    // The person may have signed in again in another tab.
    addEventListener('focus', check)
    return () => removeEventListener('focus', check)
  }, [])
  if (refusal) return <SignInPage refusal={refusal} />
  if (!session) return null
  if (shareId !== undefined) return <SharedPage key={shareId} id={shareId} fetch={session.fetch} />
  return (
    <TeamContext value={session.team}>
      <ChatProvider chat={session.chat}>
        <App />
      </ChatProvider>
    </TeamContext>
  )
}
