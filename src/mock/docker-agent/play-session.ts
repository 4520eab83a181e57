import { estimateTokens } from '../estimate-tokens'
import { PACE, wholeText } from '../pace'
import type { Turn } from '../scenario'
import { scenarioFor } from '../scenarios/match'
import { emitAgentInfo, emitHook, emitInSession, emitToolsets, emitUnstamped, MODEL } from './events'
import { finishTurn } from './finish-turn'
import { playCalls } from './play-calls'
import { store } from './session'
import type { Outcome, Stage } from './stage'
import { streamTurn } from './stream-turn'
import { charge, emitUsage } from './usage'

type Ending = Outcome & { readonly reason?: string }

export async function playSession(stage: Stage, turns: readonly Turn[]): Promise<Outcome> {
  emitInSession(stage, 'stream_started')
  const ending = await playTurns(stage, turns)
  const failedChild = ending.failure !== undefined && stage.session !== stage.root.session
  if (!(failedChild && stage.host.shape === 'march')) emitInSession(stage, 'stream_stopped', { reason: ending.reason })
  return ending
}

async function playTurns(stage: Stage, script: readonly Turn[]): Promise<Ending> {
  let turns = [...script]
  let text = ''
  let afterCalls = false
  // The model is always called again after tools, so a script that ends on calls gets an empty last turn.
  while (turns.length > 0 || afterCalls) {
    takeSteers(stage)
    const turn = turns.shift() ?? {}
    stage.speaker.agent = turn.agent ?? stage.speaker.agent
    if (turn.compaction !== undefined) await compact(stage, turn.compaction)
    if (turn.cached) return answerFromCache(stage, wholeText(turn.text))
    emitToolsets(stage)
    if (turn.iterationLimit !== undefined && !(await passesLimit(stage, turn.iterationLimit))) {
      return stopAtLimit(stage, turn.iterationLimit)
    }
    emitAgentInfo(stage)

    const streamed = await streamTurn(stage, turn)
    if (turn.drop) return stage.hangUp()
    if (turn.fail) {
      const { message, code = 'model_error' } = turn.fail
      emitUnstamped(stage, 'error', { session_id: stage.session.id, error: message, code })
      return { text, failure: message, reason: 'error' }
    }
    finishTurn(stage, turn, streamed, afterCalls)
    text = streamed.text.trim() || text
    if (turn.finish === 'refusal') break

    afterCalls = streamed.calls.length > 0
    const branch = await playCalls(stage, streamed.calls)
    if (branch) turns = [...branch]
    const steer = afterCalls || turns.length > 0 ? undefined : stage.root.steers.at(-1)
    if (steer !== undefined) turns = [...scenarioFor(steer, stage.host.scenarios, () => true).turns]
  }
  return { text, reason: 'normal' }
}

function takeSteers(stage: Stage): void {
  const { session, root, host } = stage
  for (const content of root.steers.splice(0)) {
    const session_position = session.items.length
    store(session, host.clock.now(), { agent_name: '', message: { role: 'user', content } })
    emitInSession(stage, 'user_message', { agent_name: undefined, message: content, session_position })
  }
}

async function compact(stage: Stage, summary: string): Promise<void> {
  const { session } = stage
  emitInSession(stage, 'session_compaction', { status: 'started' })
  await stage.pacer.pause(2 * PACE.firstToken)
  const { cost } = charge(session, { input: session.contextTokens, output: estimateTokens(summary) })
  session.contextTokens = estimateTokens(summary)
  session.tokens = { input: session.contextTokens, output: 0 }
  emitInSession(stage, 'session_summary', { summary, first_kept_entry: session.items.length, cost })
  emitInSession(stage, 'session_compaction', { status: 'completed', outcome: 'applied' })
  emitUsage(stage)
}

function answerFromCache(stage: Stage, text: string): Ending {
  emitAgentInfo(stage)
  addUnstreamed(stage, text, MODEL.ref)
  emitHook(stage, 'stop')
  return { text }
}

async function passesLimit(stage: Stage, limit: number): Promise<boolean> {
  emitUnstamped(stage, 'max_iterations_reached', { max_iterations: limit })
  const reply = await stage.pacer.until(stage.asks?.nextResume())
  return reply?.confirmation === 'approve'
}

function stopAtLimit(stage: Stage, limit: number): Ending {
  const text = `Execution stopped after reaching the configured max_iterations limit (${limit}).`
  addUnstreamed(stage, text)
  // The real server leaves the reason of the last turn here.
  return { text, reason: 'continue' }
}

function addUnstreamed(stage: Stage, content: string, model?: string): void {
  const message = { role: 'assistant', content, model } as const
  store(stage.session, stage.host.clock.now(), { agent_name: stage.speaker.agent, message })
  emitInSession(stage, 'message_added')
}
