import { Columns2, PanelRight, Search } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import { useStore } from 'zustand'
import { ChatProvider } from '../chat/chat'
import type { PayloadContext } from '../transcript/stop-payload'
import { OpenAsk } from '../ui/asks/open-ask'
import { runCommand } from '../ui/commands/registry'
import { useShortcuts } from '../ui/commands/use-shortcuts'
import { Log } from '../ui/conversation/log'
import { Inspector } from '../ui/inspector/inspector'
import { PageEnvironment } from '../ui/page-environment'
import { CurrentPlan } from '../ui/plan/current-plan'
import { Select } from '../ui/select/select'
import { Toggle } from '../ui/toggle'
import { Usage } from '../ui/usage/usage'
import { OrdinaryClient } from './ordinary-client'
import { Controls } from './player/controls'
import { PLAYED, type Player } from './player/player'
import { StageHeader } from './stage-header'
import { type View, WIDTHS } from './view'

const SIDES = ['An ordinary client', 'Upshot'] as const

type PaneProps = { label?: string; width: View['width']; behind: boolean; children: ReactNode }

/** A pane that is `behind` is hidden when there is no room for two panes. */
function Pane({ label, width, behind, children }: PaneProps): ReactElement {
  return (
    <div
      className={`flex min-w-0 flex-1 flex-col bg-page ring ring-line ${WIDTHS[width].limit} ${behind ? '@max-lg:hidden' : ''}`}
    >
      {label && (
        <h2 className="border-b border-line py-1.5 text-center text-xs font-semibold text-soft @max-lg:hidden">
          {label}
        </h2>
      )}
      <div className="@container flex min-h-0 grow flex-col">{children}</div>
    </div>
  )
}

function AskHint({ player }: { player: Player }): ReactNode {
  const next = useStore(
    player.state,
    ({ playing, tape, position }) => !playing && player.awaitsReply && tape.events[position],
  )
  if (!next || next.type !== 'reply') return null
  const verb = next.reply.decision === 'approve' ? 'agree' : 'refuse'
  return <p className="text-center text-xs text-soft">Answer it yourself, or press Play to {verb}.</p>
}

function PlayedInspector({
  player,
  ...props
}: {
  player: Player
  context: PayloadContext
  onClose: () => void
}): ReactElement {
  const { tape, position } = useStore(player.state)
  return (
    <Inspector
      id={PLAYED}
      log={{ entries: tape.entries, length: tape.entries.length }}
      position={position}
      {...props}
    />
  )
}

type Props = {
  title: string
  player: Player
  context: PayloadContext
  view: View
  onView: (change: Partial<View>) => void
  onMenu: () => void
  /** The content between the title and the conversation. */
  children: ReactNode
}

/** A played conversation in the page's own components, with its controls. */
export function Stage({ title, player, context, view, onView, onMenu, children }: Props): ReactElement {
  const { compare, inspect, width } = view
  const [front, setFront] = useState<(typeof SIDES)[number]>('Upshot')
  useShortcuts()
  return (
    <ChatProvider chat={player.chat}>
      <PageEnvironment>
        <div className="beside-inspector">
          <main className="@container flex min-w-0 grow flex-col">
            <StageHeader title={title} onMenu={onMenu}>
              <Select
                label="Width"
                value={width}
                onChange={(id) => onView({ width: id as View['width'] })}
                options={Object.entries(WIDTHS).map(([id, { label }]) => ({ id, name: label }))}
                className="field me-1 w-auto text-small @max-xl:hidden"
              />
              <button
                type="button"
                aria-label="Find"
                title="Find"
                className="icon-button"
                onClick={() => runCommand('find')}
              >
                <Search />
              </button>
              <Usage id={PLAYED} />
              <Toggle label="Compare" Icon={Columns2} on={compare} onClick={() => onView({ compare: !compare })} />
              <Toggle label="Inspector" Icon={PanelRight} on={inspect} onClick={() => onView({ inspect: !inspect })} />
            </StageHeader>
            <div className={inspect ? 'max-lg:hidden' : ''}>{children}</div>
            {compare && (
              <div className="flex shrink-0 gap-1 border-b border-line p-1 text-small @lg:hidden">
                {SIDES.map((side) => (
                  <button
                    key={side}
                    type="button"
                    aria-pressed={side === front}
                    onClick={() => setFront(side)}
                    className="h-8 flex-1 rounded-lg font-medium text-soft aria-pressed:bg-wash aria-pressed:text-accent"
                  >
                    {side}
                  </button>
                ))}
              </div>
            )}
            <div className="flex min-h-0 grow justify-center gap-px overflow-hidden bg-side">
              {compare && (
                <Pane label={SIDES[0]} width={width} behind={front !== SIDES[0]}>
                  <OrdinaryClient />
                </Pane>
              )}
              <Pane label={compare ? SIDES[1] : undefined} width={width} behind={compare && front !== SIDES[1]}>
                <Log id={PLAYED} />
                <div className="column flex min-h-0 flex-col gap-2 not-empty:pb-3">
                  <CurrentPlan id={PLAYED} />
                  <OpenAsk id={PLAYED} />
                  <AskHint player={player} />
                </div>
              </Pane>
            </div>
            <Controls player={player} />
          </main>
          {inspect && <PlayedInspector player={player} context={context} onClose={() => onView({ inspect: false })} />}
        </div>
      </PageEnvironment>
    </ChatProvider>
  )
}
