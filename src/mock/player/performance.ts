import { createPacer } from '../pace'
import { scenarioFor } from '../scenarios/match'
import { createMeter } from './meter'
import { playTurns } from './play-turns'
import { type Body, openBody } from './response-body'
import type { Settings } from './settings'
import type { Stage } from './stage'
import { createStrands } from './strands'
import type { Reply, RootVoice, Send } from './voice'

/** One scenario being played. It outlives a run only when that run ends on questions. */
export type Performance<Run> = {
  openIds(): string[]
  /** The first run starts the script. Each later one needs a reply to every open question. */
  run(request: Request, run: Run, replies?: ReadonlyMap<string, Reply>): ReadableStream<Uint8Array>
}

export function createPerformance<Run>(
  { scenarios, clock, speed, newId }: Settings,
  prompt: string,
  createVoice: (send: Send) => RootVoice<Run>,
): Performance<Run> {
  const stop = new AbortController()
  const meter = createMeter(prompt)
  let body: Body | undefined
  const voice = createVoice((data) => body?.send(data))
  const strands = createStrands(() => {
    voice.suspend?.(meter.take())
    body?.close()
  })
  const stage: Stage = {
    voice,
    strands,
    meter,
    newId,
    pacer: createPacer(clock, speed, stop.signal),
    play: playTurns,
    hangUp() {
      body?.close()
      stop.abort()
      throw stop.signal.reason
    },
  }

  async function play(): Promise<void> {
    const ending = await playTurns(stage, scenarioFor(prompt, scenarios, () => true).turns)
    voice.end?.(ending, meter.take())
    body?.close()
  }

  return {
    openIds: () => (stop.signal.aborted ? [] : strands.openIds()),
    run(request, run, replies) {
      const isFirst = body === undefined
      body = openBody(request, () => stop.abort())
      voice.open(run)
      if (isFirst) play().catch((error: unknown) => body?.fail(error))
      else strands.resume((id) => replies?.get(id) ?? { agreed: false })
      return body.stream
    },
  }
}
