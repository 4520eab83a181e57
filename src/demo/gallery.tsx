import { type ReactElement, useCallback, useState } from 'react'
import { Redirect, useLocation, useRoute, useRouter } from 'wouter'
import { lazyPart } from '../ui/lazy-part'
import { Modal } from '../ui/modal'
import { Notice } from '../ui/notice'
import { HANDS_ON } from './hands-on/stories'
import { ReplayPage } from './replay/replay-page'
import { useIncomingFiles } from './replay/use-incoming-files'
import { StageHeader } from './stage-header'
import { GROUPS } from './stories/catalog'
import { StoryList } from './story-list'
import { StoryPage } from './story-page'
import { PLAIN_VIEW } from './view'

const STORIES = GROUPS.flatMap(({ stories }) => stories)

/** wouter's own `useSearch` decodes the query once before we do, which would spoil a reply that holds a percent sign. */
function useRawSearch(): string {
  const router = useRouter()
  return router.searchHook(router)
}

/** Counts the address changes that the open story did not make itself. Each of them reopens the story. */
function useVisits(search: string): [visit: number, onAddress: (search: string) => void] {
  const [seen, setSeen] = useState({ search, own: search, visit: 0 })
  const same = (a: string, b: string): boolean => String(new URLSearchParams(a)) === String(new URLSearchParams(b))
  if (search !== seen.search) setSeen({ search, own: search, visit: seen.visit + Number(!same(search, seen.own)) })
  return [seen.visit, useCallback((own) => setSeen((last) => ({ ...last, own })), [])]
}

const HandsOnPage = lazyPart('The story', async () => (await import('./hands-on/hands-on-page')).HandsOnPage)

export function Gallery(): ReactElement {
  const id = useRoute('/demo/:id')[1]?.id
  const handsOn = HANDS_ON.find((story) => story.id === id)
  return handsOn ? <HandsOnPage key={id} story={handsOn} /> : <PlayedStories />
}

function PlayedStories(): ReactElement {
  const id = useRoute('/demo/:id')[1]?.id
  const [, navigate] = useLocation()
  const search = useRawSearch()
  const [visit, onAddress] = useVisits(search)
  const [filter, setFilter] = useState('')
  const [lastView, setLastView] = useState(PLAIN_VIEW)
  const [drawer, setDrawer] = useState(false)
  const [files, setFiles] = useState<readonly File[]>([])
  function replay(next: readonly File[]): void {
    setFiles(next)
    if (id !== 'replay') navigate('/demo/replay')
  }
  useIncomingFiles(replay)
  if (id === undefined) return <Redirect to={`/demo/${STORIES[0]?.id}`} replace />

  const story = STORIES.find((it) => it.id === id)
  const onMenu = (): void => setDrawer(true)
  const list = <StoryList openId={id} filter={filter} onFilter={setFilter} onNavigate={() => setDrawer(false)} />
  return (
    <div className="flex h-dvh">
      <div className="hidden w-62 shrink-0 border-e border-line md:block">{list}</div>
      {story && (
        <StoryPage
          key={`${id}:${visit}`}
          story={story}
          search={search}
          onAddress={onAddress}
          lastView={lastView}
          onView={setLastView}
          onMenu={onMenu}
        />
      )}
      {id === 'replay' && <ReplayPage files={files} onFiles={replay} onMenu={onMenu} />}
      {!story && id !== 'replay' && (
        <main className="grow">
          <StageHeader title="No such story" onMenu={onMenu} />
          <div className="p-5">
            <Notice level="info" text={`There is no story called "${id}". Choose one from the list.`} />
          </div>
        </main>
      )}
      {drawer && (
        <Modal label="Stories" onClose={() => setDrawer(false)} className="h-dvh max-h-none w-72 border-e">
          {list}
        </Modal>
      )}
    </div>
  )
}
