import { type ReactElement, useEffect, useMemo, useRef, useState } from 'react'
import { useLocation } from 'wouter'
import type { MockProtocol } from '../mock/create-mock'
import type { Reply } from '../transcript/events'
import { Notice } from '../ui/notice'
import { formatMoment, type Moment, parseMoment } from './moment'
import { Player } from './player/player'
import { recordTake, STORY_CWD } from './player/take'
import { Tape } from './player/tape'
import { Stage } from './stage'
import { StageHeader } from './stage-header'
import { protocolOf, type Story } from './story'
import { StoryNotes } from './story-notes'
import { PLAIN_VIEW, type View } from './view'

/** Browsers limit how often the address may change. */
const ADDRESS_EVERY_MS = 400

async function openStory(
  story: Story,
  { position, replies, view }: Moment,
  onReplies: (replies: Reply[]) => void,
): Promise<Player> {
  let take = await recordTake(story, replies, view.protocol)
  const player = new Player(new Tape(take.entries), {
    async retake(askNumber, reply) {
      const given = [...take.replies.slice(0, askNumber), reply]
      take = await recordTake(story, given, view.protocol)
      onReplies(given)
      return new Tape(take.entries)
    },
  })
  player.seek(position ?? 0)
  return player
}

/** `search` is read once. After that this page writes the address, and calls `onAddress` so that the story is not reopened. */
type Props = {
  story: Story
  search: string
  onAddress: (search: string) => void
  onMenu: () => void
  /** The inspector, the width and the protocol carry over from the story before. */
  lastView: View
  onView: (view: View) => void
}

export function StoryPage({ story, search, onAddress, onMenu, lastView, onView }: Props): ReactElement {
  const [, navigate] = useLocation()
  const usual = useMemo(() => ({ ...PLAIN_VIEW, compare: story.compare ?? false }), [story])
  const [opening] = useState(() => parseMoment(search, search ? usual : { ...lastView, compare: usual.compare }))
  const [view, setView] = useState(opening.view)
  const [replies, setReplies] = useState(opening.replies)
  const [player, setPlayer] = useState<Player | Error>()
  const written = useRef(search)
  useEffect(() => onView(view), [view, onView])

  useEffect(() => {
    let left = false
    let opened: Player | undefined
    openStory(story, opening, setReplies).then((next) => {
      if (left) return
      opened = next
      setPlayer(next)
      if (opening.position !== undefined) return
      if (matchMedia('(prefers-reduced-motion: reduce)').matches) next.seek(Number.POSITIVE_INFINITY)
      else next.play()
    }, setPlayer)
    return () => {
      left = true
      opened?.pause()
    }
  }, [story, opening])

  useEffect(() => {
    if (!(player instanceof Player)) return
    let timer: ReturnType<typeof setTimeout> | undefined
    const write = (): void => {
      timer = undefined
      const query = formatMoment({ position: player.state.getState().position, replies, view }, usual)
      if (query === written.current) return
      written.current = query
      onAddress(query)
      navigate(`/demo/${story.id}?${query}`, { replace: true })
    }
    const soon = (): void => {
      timer ??= setTimeout(write, ADDRESS_EVERY_MS)
    }
    soon()
    const unsubscribe = player.state.subscribe(soon)
    return () => {
      unsubscribe()
      clearTimeout(timer)
    }
  }, [player, story, replies, view, usual, navigate, onAddress])

  /** Positions and asks differ between protocols, so the story restarts. */
  function switchTo(protocol: MockProtocol): void {
    navigate(`/demo/${story.id}?${formatMoment({ replies: [], view: { ...view, protocol } }, usual)}`)
  }

  if (!(player instanceof Player)) {
    return (
      <main className="grow">
        <StageHeader title={story.title} onMenu={onMenu} />
        <div className="p-5">
          {player && <Notice alert level="error" title="This story cannot be played" text={player.message} />}
        </div>
      </main>
    )
  }
  return (
    <Stage
      title={story.title}
      player={player}
      context={{ cwd: STORY_CWD }}
      view={view}
      onView={(change) => setView({ ...view, ...change })}
      onMenu={onMenu}
    >
      <StoryNotes story={story} protocol={protocolOf(story, view.protocol)} onProtocol={switchTo} />
    </Stage>
  )
}
