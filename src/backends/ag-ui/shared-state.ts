import type { EventBody } from '../../transcript/events'
import { recordOf } from '../fields'
import { patched } from './patch'
import type { EventOfType } from './wire'

/** A state can change with every token. One that is longer than this is logged only at the end of its run. */
const LIVE_LENGTH = 8000
/** Frameworks keep the conversation and their own bookkeeping in the state too. */
const BOOKKEEPING = /^(messages|tools|ag-ui|copilotkit|_.*)$/

function withoutBookkeeping(state: unknown): unknown {
  if (typeof state !== 'object' || state === null || Array.isArray(state)) return state
  return Object.fromEntries(Object.entries(recordOf(state)).filter(([key]) => !BOOKKEEPING.test(key)))
}

/** The client's state, with the bookkeeping that the client was never shown. */
export function replaceState(old: unknown, state: unknown): unknown {
  const kept = Object.entries(recordOf(old)).filter(([key]) => BOOKKEEPING.test(key))
  return kept.length > 0 ? { ...Object.fromEntries(kept), ...recordOf(state) } : state
}

/** https://docs.ag-ui.com/concepts/state */
export class SharedState {
  private state: unknown
  /** The JSON of what the person has last been shown. */
  private shown: string
  private isLarge = false

  constructor(state: unknown = {}) {
    this.state = state
    this.shown = JSON.stringify(withoutBookkeeping(state) ?? {})
  }

  push(event: EventOfType<'STATE_SNAPSHOT' | 'STATE_DELTA'>): EventBody[] {
    this.state = event.type === 'STATE_SNAPSHOT' ? event.snapshot : patched(this.state, event.delta)
    return this.isLarge ? [] : this.flush()
  }

  /** The event for any change that has not been shown. */
  flush(): EventBody[] {
    const value = withoutBookkeeping(this.state)
    const json = JSON.stringify(value ?? {})
    if (json === this.shown) return []
    this.shown = json
    this.isLarge = json.length > LIVE_LENGTH
    return [{ type: 'state', value }]
  }
}
