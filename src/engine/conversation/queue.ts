import type { Queued } from '../storage/log-format'
import { type QueueCommand, type State, type Step, withKey } from './state'

/** An empty queue is never paused, so the next message is sent as usual. */
function withQueue(state: State, queue: readonly Queued[]): Step {
  return { state: { ...state, queue, isPaused: state.isPaused && queue.length > 0 }, effects: [] }
}

/** The part of the state machine that edits the queue. */
export function changeQueue(state: State, command: QueueCommand): Step {
  const { queue } = state
  if (command.type === 'enqueue') {
    const { key } = command.message
    if (state.keys.has(key)) return { state, effects: [], isRepeat: true }
    const next = withKey({ ...state, isPaused: state.isPaused && queue.length > 0 }, key)
    return { ...withQueue(next, [...queue, command.message]), effects: [{ type: 'rememberKey', key }] }
  }
  if (command.type === 'setPaused') {
    // Resume also ends an edit that a closed tab has left open.
    const resumed = command.isPaused ? queue : queue.map(({ editing: _, ...message }) => message)
    return withQueue({ ...state, isPaused: command.isPaused }, resumed)
  }
  if (command.key === undefined) return withQueue(state, [])
  const message = queue.find(({ key }) => key === command.key)
  if (!message) return { state, effects: [], refusal: 'not_queued' }
  const others = queue.filter((it) => it !== message)
  if (command.type === 'dequeue') return withQueue(state, others)
  const { text = message.text, position = queue.indexOf(message) } = command
  const editing = command.editing ?? (command.text === undefined && message.editing)
  return withQueue(state, others.toSpliced(position, 0, { ...message, text, editing: editing || undefined }))
}
