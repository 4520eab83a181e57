import { ArrowUp, Square } from 'lucide-react'
import type { MouseEvent, ReactElement } from 'react'
import type { SendMode } from '../../chat/actions'
import { useFocus } from '../use-focus'

type Props = {
  busy: boolean
  /** The ways in which the message can go now. */
  ways: readonly SendMode[]
  onSend: (way: SendMode) => void
  /** Absent when the run is another tab's. */
  onStop?: () => void
}

export function SendButtons({ busy, ways, onSend, onStop }: Props): ReactElement {
  const { focusComposer } = useFocus()
  /** These buttons replace each other, so the second click of a double click would land on another button. */
  const once = (act?: () => void) => (event: MouseEvent) => {
    if (event.detail < 2) act?.()
    focusComposer()
  }

  if (!busy) {
    const [way] = ways
    return (
      <button
        key="send"
        type="button"
        aria-label="Send"
        title="Send"
        disabled={!way}
        className="button button-main w-8 px-0 pointer-coarse:w-10"
        onClick={once(way && (() => onSend(way)))}
      >
        <ArrowUp strokeWidth={2.5} />
      </button>
    )
  }
  return (
    <div className="flex gap-1.5">
      {ways.includes('steers') && (
        <button
          type="button"
          title="The agent reads it after its current step"
          className="button"
          onClick={once(() => onSend('steers'))}
        >
          Steer
        </button>
      )}
      {ways.includes('queue') && (
        <button
          type="button"
          title="Sent when the agent is done"
          className="button button-main"
          onClick={once(() => onSend('queue'))}
        >
          Queue
        </button>
      )}
      <button type="button" disabled={!onStop} className="button" onClick={once(onStop)}>
        <Square className="size-2.5 fill-current" />
        Stop
      </button>
    </div>
  )
}
