import { PACE, streamArguments, streamText, wholeText } from '../pace'
import type { Turn } from '../scenario'
import { type MadeCall, playCall } from './play-call'
import { put, type Stage } from './stage'
import type { Ending } from './voice'

export async function playTurns(stage: Stage, script: readonly Turn[]): Promise<Ending> {
  const { voice } = stage
  let turns = [...script]
  let ending: Ending = { text: '', finish: 'stop' }
  for (let turn = turns.shift(); turn; turn = turns.shift()) {
    if (turn.iterationLimit !== undefined) {
      const { agreed } = await put(stage, { id: stage.newId(), kind: 'limit', iterations: turn.iterationLimit })
      if (!agreed) break
    }
    const calls = await streamTurn(stage, turn)
    const said = wholeText(turn.text)
    const text = said.trim() || ending.text
    if (turn.drop) return stage.hangUp()
    if (turn.fail) return { text, finish: 'error', failure: turn.fail }
    stage.meter.charge(turn, wholeText(turn.reasoning) + said + calls.map(({ json }) => json).join(''))
    if (turn.finish === 'refusal') return { text, finish: 'refusal' }

    const unrun = calls.filter(({ script }) => script.unrun)
    const toRun = calls.filter(({ script }) => !script.unrun)
    const branches = await stage.strands.all(toRun.map((call) => () => playCall(stage, call)))
    voice.endTurn?.()
    const usual = calls.length > 0 ? 'tool_calls' : 'stop'
    ending = { text, finish: turn.finish === undefined ? usual : turn.finish }
    if (unrun.length > 0) return { ...ending, unrun }
    if (turn.cached) break
    turns = [...(branches.find((branch) => branch !== undefined) ?? turns)]
  }
  return ending
}

async function streamTurn({ voice, pacer, newId }: Stage, turn: Turn): Promise<MadeCall[]> {
  const say = (delta: string): void => voice.say?.('text', delta)
  if (!turn.cached) await pacer.pause(PACE.firstToken)
  voice.beginTurn?.(turn.agent)
  for (const attempt of [turn.retry, turn.fallback]) {
    if (attempt === undefined) continue
    if (voice.retract) await streamText(pacer, attempt, say)
    voice.retract?.()
    await pacer.pause(PACE.firstToken)
  }
  await streamText(pacer, turn.reasoning, (delta) => voice.say?.('reasoning', delta))
  await streamText(pacer, turn.cached ? [wholeText(turn.text)] : turn.text, say)
  voice.attach?.(turn)

  const calls: MadeCall[] = []
  for (const script of turn.calls ?? []) {
    const { name, args } = script
    const call = { id: `call_${newId()}`, name, json: typeof args === 'string' ? args : JSON.stringify(args), script }
    voice.beginCall?.(call)
    await streamArguments(pacer, call.json, (delta) => voice.addArguments?.(call, delta))
    voice.endCall?.(call)
    calls.push(call)
  }
  await pacer.until(turn.hold?.())
  return calls
}
