import { ChevronLeft, ChevronRight, Pause, Play, RotateCcw } from 'lucide-react'
import type { ReactElement } from 'react'
import { useStore } from 'zustand'
import { Select } from '../../ui/select/select'
import type { Player } from './player'

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16]

export function Controls({ player }: { player: Player }): ReactElement {
  const { tape, position, playing, speed } = useStore(player.state)
  const { length } = tape.events
  const event = tape.events[position - 1]
  function hold(at: number): void {
    player.pause()
    player.seek(at)
  }
  function restart(): void {
    player.seek(0)
    player.play()
  }
  const button = (label: string, icon: ReactElement, onClick: () => void, className = 'icon-button'): ReactElement => (
    <button type="button" aria-label={label} title={label} onClick={onClick} className={className}>
      {icon}
    </button>
  )

  return (
    <div
      role="group"
      aria-label="Playback"
      className="flex shrink-0 flex-wrap items-center gap-x-1 border-t border-line bg-side px-3 py-2 text-small text-soft @2xl:px-5"
    >
      {button(
        playing ? 'Pause' : 'Play',
        playing ? <Pause className="fill-current" /> : <Play className="fill-current" />,
        () => (playing ? player.pause() : player.play()),
        'button button-main me-1 w-9 px-0',
      )}
      {button('Step back', <ChevronLeft />, () => hold(position - 1))}
      {button('Step forward', <ChevronRight />, () => hold(position + 1))}
      {button('Restart', <RotateCcw />, restart)}
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={`Event ${position} of ${length}`}
        min={0}
        max={length}
        value={position}
        onChange={({ target }) => hold(target.valueAsNumber)}
        className="h-7 min-w-0 grow accent-accent @max-2xl:order-first @max-2xl:w-full @2xl:mx-2"
      />
      <span className="truncate text-end text-xs tabular-nums @max-2xl:w-0 @max-2xl:grow @2xl:w-36">
        {event && <code className="@max-sm:hidden">{event.type} </code>}
        {position}/{length}
      </span>
      <Select
        label="Speed"
        value={String(speed)}
        onChange={(id) => player.state.setState({ speed: Number(id) })}
        options={SPEEDS.map((it) => ({ id: String(it), name: `${it}×` }))}
        className="field ms-2 w-auto"
      />
    </div>
  )
}
