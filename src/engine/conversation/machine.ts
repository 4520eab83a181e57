import type { End } from '../../transcript/events'
import type { Queued } from '../storage/log-format'
import { changeQueue } from './queue'
import {
  type Command,
  type Effect,
  type Phase,
  type Prompt,
  type Report,
  type State,
  type Step,
  withKey,
} from './state'

/*
 * One conversation's state machine, as a pure function. docs/engine.md has the diagram.
 *
 *   idle > preparing > streaming <> awaitingReplies > ending > runningHooks > idle
 *                      streaming <> reconnecting
 */

const IDLE: Phase = { name: 'idle' }
const RETURNED_KEY = 'steer-'

const to = (state: State, phase: Phase, ...effects: Effect[]): Step => ({ state: { ...state, phase }, effects })
const unchanged = (state: State): Step => ({ state, effects: [] })

/** Whether the agent has a prompt that it has not finished with. */
export function isWorking({ phase: { name } }: State): boolean {
  return name === 'preparing' || name === 'streaming' || name === 'reconnecting' || name === 'awaitingReplies'
}

function begin(state: State, prompt: Prompt, queued?: Queued): Step {
  const next = { ...withKey(state, prompt.key), run: state.run + 1 }
  return to(next, { name: 'preparing', prompt, queued }, { type: 'prepare', prompt })
}

/** A message leaves the queue in the same step that starts to send it, so that no edit can come between. */
function advance(step: Step): Step {
  const { phase, queue, isPaused, closedBy } = step.state
  const [next, ...rest] = queue
  if (phase.name !== 'idle' || !next || next.editing || isPaused || closedBy || step.refusal) return step
  const { key, text, settings, files } = next
  const begun = begin({ ...step.state, queue: rest }, { text, from: 'user', key, settings, files }, next)
  return { ...begun, effects: [...step.effects.filter(({ type }) => type !== 'markUnread'), ...begun.effects] }
}

/**
 * Unread steers go back to the queue, which then waits for the person. A steer that the backend holds stays there,
 * because sending it again would double it. If a whole later run has not shown it, the backend has lost it.
 */
function finish(state: State, end: End, pauses: boolean): Step {
  const { phase, steering, run } = state
  const lost = state.handedOver.filter((it) => end.kind === 'done' && it.run !== run)
  const handedOver = state.handedOver.filter((it) => !lost.includes(it))
  const returned = [...lost.map(({ text }) => text), ...steering].map((text, index) => ({
    key: `${RETURNED_KEY}${run}-${state.keys.size}-${index}`,
    text,
  }))
  const queue = [...returned, ...state.queue]
  const isPaused = queue.length > 0 && (state.isPaused || pauses || returned.length > 0)
  const prompt: Effect[] = phase.name === 'preparing' ? [{ type: 'logPrompt', prompt: phase.prompt }] : []
  const ending: Effect = {
    type: 'finish',
    end,
    hasReturnedSteers: returned.length > 0,
    hasKeptSteers: handedOver.some((it) => it.run === run),
  }
  return to({ ...state, queue, isPaused, steering: [], handedOver }, { name: 'ending' }, ...prompt, ending)
}

function steer(state: State, { message, isQueued }: Command & { type: 'steer' }): Step {
  const { key, text } = message
  if (isQueued && !state.queue.some((it) => it.key === key)) return { ...unchanged(state), refusal: 'not_queued' }
  if (state.phase.name !== 'streaming')
    return isQueued ? unchanged(state) : changeQueue(state, { type: 'enqueue', message })
  if (!isQueued && state.keys.has(key)) return { ...unchanged(state), isRepeat: true }
  const queue = state.queue.filter((it) => it.key !== key)
  const next = {
    ...withKey(state, key),
    queue,
    isPaused: state.isPaused && queue.length > 0,
    steering: [...state.steering, text],
  }
  return { state: next, effects: [{ type: 'steer', message, isQueued }] }
}

function withoutSteer(state: State, text: string): State {
  const index = state.steering.findIndex((it) => it.trim() === text.trim())
  return index < 0 ? state : { ...state, steering: state.steering.toSpliced(index, 1) }
}

function steerTaken(state: State, text: string): State {
  const index = state.handedOver.findIndex((it) => it.text.trim() === text.trim())
  return index < 0 ? withoutSteer(state, text) : { ...state, handedOver: state.handedOver.toSpliced(index, 1) }
}

/** The backend's receipt can come after Stop has put the steer back in the queue, or after the stream has shown it. */
function steerHandedOver(state: State, text: string): State {
  const handedOver = [...state.handedOver, { text, run: state.run }]
  if (state.steering.includes(text)) return { ...withoutSteer(state, text), handedOver }
  const returned = state.queue.find((it) => it.key.startsWith(RETURNED_KEY) && it.text === text)
  return returned ? { ...changeQueue(state, { type: 'dequeue', key: returned.key }).state, handedOver } : state
}

function prepareFailed(state: State, { prompt, queued }: Phase & { name: 'preparing' }, error: unknown): Step {
  const queue = queued ? [queued, ...state.queue] : state.queue
  const next = queued ? state : withKey(state, prompt.key, false)
  const isOwn = queued !== undefined || prompt.from === 'hook'
  return to({ ...next, queue, isPaused: queue.length > 0 }, IDLE, { type: 'dropPrompt', error, isOwn })
}

function hooksDone(state: State, { run, wasStopped, blocks }: Report & { type: 'hooksDone' }): Step {
  if (run !== state.run) return { state, effects: [{ type: 'markUnsent', blocks, why: 'overtaken' }] }
  if (wasStopped || state.closedBy) {
    const unread: Effect[] = wasStopped || state.closedBy === 'delete' ? [] : [{ type: 'markUnread' }]
    return to(state, IDLE, { type: 'markUnsent', blocks, why: 'stopped' }, ...unread)
  }
  if (blocks.length > 0)
    return begin(state, { text: [...new Set(blocks.map(({ text }) => text))].join('\n\n'), from: 'hook' })
  return to(state, IDLE, { type: 'markUnread' })
}

function apply(state: State, input: Command | Report): Step {
  const { phase } = state
  const isCurrent = (name: Phase['name']): boolean =>
    phase.name === name && (!('run' in input) || input.run === state.run)
  switch (input.type) {
    case 'prompt':
      if (input.prompt.key !== undefined && state.keys.has(input.prompt.key))
        return { ...unchanged(state), isRepeat: true }
      if (state.closedBy || isWorking(state))
        return { ...unchanged(state), refusal: state.closedBy ? 'closed' : 'busy' }
      return begin(state, input.prompt)
    case 'steer':
      return steer(state, input)
    case 'stop':
      return isWorking(state) ? finish(state, input.end, true) : unchanged(state)
    case 'close': {
      const isPaused =
        state.isPaused ||
        (state.queue.length > 0 &&
          (input.by === 'delete' || (phase.name !== 'idle' && phase.name !== 'awaitingReplies')))
      const closed = { ...state, closedBy: input.by, isPaused }
      if (input.by === 'shutdown' && input.canRejoin && (phase.name === 'streaming' || phase.name === 'reconnecting'))
        return to(closed, { name: 'reconnecting', end: input.end }, { type: 'leave' })
      // An ask between two requests outlasts the engine.
      const goesOn = input.by === 'shutdown' && phase.name === 'awaitingReplies'
      return isWorking(state) && !goesOn ? finish(closed, input.end, true) : unchanged(closed)
    }
    case 'restore':
      return unchanged(state.closedBy === 'delete' ? { ...state, closedBy: undefined } : state)
    case 'prepared':
      if (phase.name !== 'preparing' || !isCurrent('preparing')) return unchanged(state)
      return to(
        state,
        { name: 'streaming' },
        { type: 'logPrompt', prompt: phase.prompt },
        { type: 'request', isResume: false },
      )
    case 'prepareFailed':
      return phase.name === 'preparing' && isCurrent('preparing')
        ? prepareFailed(state, phase, input.error)
        : unchanged(state)
    case 'streamEnded':
      if (!isCurrent('streaming')) return unchanged(state)
      if (input.end.kind === 'waiting') return to(state, { name: 'awaitingReplies' }, { type: 'wait' })
      return finish(state, input.end, input.isFailure || input.end.kind === 'cancelled')
    case 'streamLost':
      if (input.run === undefined ? phase.name !== 'idle' || state.closedBy : !isCurrent('streaming'))
        return unchanged(state)
      return to(state, { name: 'reconnecting', end: input.end }, { type: 'rejoin' })
    case 'rejoined':
      return isCurrent('reconnecting') && !state.closedBy ? to(state, { name: 'streaming' }) : unchanged(state)
    case 'rejoinFailed':
      return phase.name === 'reconnecting' && isCurrent('reconnecting')
        ? finish(state, phase.end, true)
        : unchanged(state)
    case 'allAnswered':
      if (!isCurrent('awaitingReplies') || state.closedBy) return unchanged(state)
      return to(state, { name: 'streaming' }, { type: 'request', isResume: true })
    case 'steerTaken':
      return unchanged(steerTaken(state, input.text))
    case 'steerHandedOver':
      return unchanged(steerHandedOver(state, input.text))
    case 'steerFailed': {
      const next = withoutSteer(state, input.message.text)
      // If the run has ended meanwhile, the message is already back in the queue.
      if (next === state) return unchanged(state)
      return unchanged(
        input.isQueued ? { ...next, queue: [input.message, ...next.queue] } : withKey(next, input.message.key, false),
      )
    }
    case 'audited':
      return isCurrent('ending') ? to(state, { name: 'runningHooks' }) : unchanged(state)
    case 'hooksDone':
      return hooksDone(state, input)
    default:
      return changeQueue(state, input)
  }
}

export function step(state: State, input: Command | Report): Step {
  return advance(apply(state, input))
}
