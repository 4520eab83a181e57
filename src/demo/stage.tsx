import { Columns2, PanelRight } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { useStore } from 'zustand'
import { ChatProvider } from '../chat/chat'
import type { PayloadContext } from '../transcript/stop-payload'
import { OpenAsk } from '../ui/asks/open-ask'
import { Log } from '../ui/conversation/log'
import { Inspector } from '../ui/inspector/inspector'
import { Toggle } from '../ui/toggle'
import { OrdinaryClient } from './ordinary-client'
import { Controls } from './player/controls'
import { PLAYED, type Player } from './player/player'
import { StageHeader } from './stage-header'
import { type View, WIDTHS } from './view'

function Pane({ label, width, children }: { label?: string; width: View['width']; children: ReactNode }): ReactElement {
  return (
    <div
      className={`@container flex min-h-0 w-full min-w-0 flex-1 flex-col bg-page ring ring-line ${WIDTHS[width].limit}`}
    >
      {label && <h2 className="border-b border-line py-1.5 text-center text-xs font-semibold text-soft">{label}</h2>}
      {children}
    </div>
  )
}

function AskHint({ player }: { player: Player }): ReactNode {
  const waits = useStore(player.state, ({ playing }) => !playing && player.awaitsReply)
  return (
    waits && (
      <p className="text-center text-xs text-soft">Answer it yourself, or press Play for the story’s own reply.</p>
    )
  )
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
  /** What stands between the title and the conversation. */
  children: ReactNode
}

/** A played conversation in the page's own components, with its controls. */
export function Stage({ title, player, context, view, onView, onMenu, children }: Props): ReactElement {
  const { compare, inspect, width } = view
  return (
    <ChatProvider chat={player.chat}>
      <main className="@container flex min-w-0 grow flex-col">
        <StageHeader title={title} onMenu={onMenu}>
          <select
            aria-label="Width"
            value={width}
            onChange={({ target }) => onView({ width: target.value as View['width'] })}
            className="field me-1 w-auto text-small @max-xl:hidden"
          >
            {Object.entries(WIDTHS).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
          <Toggle label="Compare" Icon={Columns2} on={compare} onClick={() => onView({ compare: !compare })} />
          <Toggle label="Inspector" Icon={PanelRight} on={inspect} onClick={() => onView({ inspect: !inspect })} />
        </StageHeader>
        {children}
        <div className="flex min-h-0 grow flex-col items-center justify-center gap-px overflow-hidden bg-side @2xl:flex-row @2xl:items-stretch">
          {compare && (
            <Pane label="An ordinary client" width={width}>
              <OrdinaryClient />
            </Pane>
          )}
          <Pane label={compare ? 'Upshot' : undefined} width={width}>
            <Log id={PLAYED} />
            <div className="column flex min-h-0 flex-col gap-2 not-empty:pb-3">
              <OpenAsk id={PLAYED} />
              <AskHint player={player} />
            </div>
          </Pane>
        </div>
        <Controls player={player} />
      </main>
      {inspect && <PlayedInspector player={player} context={context} onClose={() => onView({ inspect: false })} />}
    </ChatProvider>
  )
}
