import { createPacer } from '../pace'
import type { Scenario } from '../scenario'
import { createAsks } from './asks'
import { emit, emitAgentInfo, emitTeam, emitUnstamped } from './events'
import type { Host, Hosted } from './host'
import { createMarchEvents } from './march'
import { playSession } from './play-session'
import { store } from './session'
import type { Stage, WireEvent } from './stage'

export type Run = {
  readonly root: Hosted
  readonly team: NonNullable<Hosted['team']>
  readonly prompt: string
  readonly scenario: Scenario
  /** The whole request is kept, because Node stops forwarding an abort once a request has been garbage-collected. */
  readonly request: Request
}

/** Starts a run and returns its response body. The run lives only as long as someone reads it. */
export function startRun(host: Host, run: Run): ReadableStream<Uint8Array> {
  const { root, team, request } = run
  const stop = new AbortController()
  const asks = createAsks()
  const encoder = new TextEncoder()
  const shape = host.shape === 'march' ? createMarchEvents() : (event: WireEvent) => event

  function end(settleBody?: () => void): void {
    if (stop.signal.aborted) return
    stop.abort()
    if (root.asks === asks) root.asks = undefined
    settleBody?.()
  }

  return new ReadableStream({
    start(body) {
      const close = (): void => end(() => body.close())
      const fail = (error: unknown): void => end(() => body.error(error))
      // A caller's abort fails the body, as it does over a network. Hono's Node server gives a string as the
      // reason when a client has gone, and would log a failed body.
      const abandon = (): void => (typeof request.signal.reason === 'string' ? close() : fail(request.signal.reason))
      if (request.signal.aborted) return abandon()
      request.signal.addEventListener('abort', abandon, { signal: stop.signal })
      root.lifetime.signal.addEventListener('abort', close, { signal: stop.signal })

      root.asks = asks
      const stage: Stage = {
        host,
        root,
        ...team,
        session: root.session,
        pacer: createPacer(host.clock, host.speed, stop.signal),
        asks,
        play: playSession,
        send(event) {
          if (!stop.signal.aborted) body.enqueue(encoder.encode(`data: ${JSON.stringify(shape(event))}\n\n`))
        },
        hangUp() {
          close()
          throw stop.signal.reason
        },
      }
      playRoot(stage, run).then(close, fail)
    },
    cancel: () => end(),
  })
}

async function playRoot(stage: Stage, { prompt, scenario }: Run): Promise<void> {
  const { session } = stage
  const emitTitle = (): void => emitUnstamped(stage, 'session_title', { session_id: session.id, title: session.title })
  stage.speaker.agent = scenario.turns[0]?.agent ?? stage.speaker.agent

  if (session.title) emitTitle()
  if (stage.host.shape === 'march') emitAgentInfo(stage)
  emitTeam(stage)
  const position = session.items.length
  store(session, stage.host.clock.now(), { agent_name: '', message: { role: 'user', content: prompt } })
  emit(stage, 'user_message', {
    agent_name: undefined,
    message: prompt,
    session_id: session.id,
    session_position: position,
  })

  const playing = playSession(stage, scenario.turns)
  // A generated title arrives while the first turn is under way.
  if (!session.title) {
    session.title = scenario.title ?? prompt
    emitTitle()
  }
  await playing
}
