import type { Clock } from './clock'
import type { Text } from './scenario'

/** Milliseconds at speed 1. Text comes at about 100 tokens a second. */
export const PACE = { firstToken: 900, delta: 30, call: 200 } as const

const TEXT_DELTA = /.{1,12}/gsu
const ARGUMENTS_DELTA = /.{1,40}/gsu

/** Every way of waiting. Each rejects once the run is aborted, which is what unwinds a script. */
export type Pacer = {
  pause(ms: number): Promise<void>
  until<T>(promise: Promise<T> | undefined): Promise<T | undefined>
}

export function createPacer(clock: Clock, speed: number, signal: AbortSignal): Pacer {
  async function until<T>(promise: Promise<T> | undefined): Promise<T | undefined> {
    const value = await new Promise<T | undefined>((resolve, reject) => {
      const giveUp = (): void => resolve(undefined)
      if (signal.aborted) giveUp()
      else signal.addEventListener('abort', giveUp)
      Promise.resolve(promise)
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', giveUp))
    })
    signal.throwIfAborted()
    return value
  }
  return {
    until,
    pause: (ms) => until(ms / speed > 0 && !signal.aborted ? clock.sleep(ms / speed, signal) : undefined),
  }
}

export async function streamText(pacer: Pacer, text: Text | undefined, send: (delta: string) => void): Promise<void> {
  for (const piece of typeof text === 'string' ? (text.match(TEXT_DELTA) ?? []) : (text ?? [])) {
    if (typeof piece === 'string') {
      send(piece)
      await pacer.pause(PACE.delta)
    } else {
      await pacer.until(piece())
    }
  }
}

export function streamArguments(pacer: Pacer, json: string, send: (delta: string) => void): Promise<void> {
  return streamText(pacer, json.match(ARGUMENTS_DELTA) ?? [], send)
}

export function wholeText(text: Text | undefined): string {
  return typeof text === 'string' ? text : (text ?? []).filter((piece) => typeof piece === 'string').join('')
}
