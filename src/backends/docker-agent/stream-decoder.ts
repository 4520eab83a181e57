import type { AgentEvent, EventBody } from '../../transcript/events'
import type { StreamDecoder } from '../decoder'
import { RunDecoder } from './run-decoder'
import { type FrameOf, parseFrame } from './wire'

/** Pass `rootId` for a live run. A recording has none, holds its own prompts, and may hold several runs. */
export function createStreamDecoder(rootId?: string): StreamDecoder {
  const events: AgentEvent[] = []
  let now = 0
  const emit = (event: EventBody): void => void events.push({ at: now, ...event })
  let run = new RunDecoder(emit, rootId)
  /** A run sends `team_info` before its prompt, and a steer has none before it. */
  let opening = true

  function openRun({ message, session_id: id }: FrameOf<'user_message'>, at: number): void {
    if (run.sessions.find(id)?.parent) return
    if (run.sessions.root) {
      emit({ type: 'end', ...run.end() })
      run = new RunDecoder(emit)
    }
    now = at
    emit({ type: 'prompt', text: message, from: 'user' })
  }

  return {
    push({ data }, at) {
      const { frame, at: sent } = parseFrame(data)
      const time = at ?? (sent || now)
      if (frame?.type === 'user_message' && rootId === undefined && (opening || run.hasStopped())) openRun(frame, time)
      if (frame?.type === 'team_info' || frame?.type === 'stream_started') opening = frame.type === 'team_info'
      // In a recording, what follows the root's end belongs to the next run.
      if (!run.hasStopped()) now = time
      if (frame) run.push(frame, now)
      return events.splice(0)
    },
    end(at = now) {
      now = at
      emit({ type: 'end', ...run.end() })
      return events.splice(0)
    },
  }
}
