import { PACE } from '../pace'
import type { Ask, Call, Child, Turn } from '../scenario'
import { put, type Stage } from './stage'
import type { NamedCall, Result } from './voice'

export type MadeCall = NamedCall & { readonly script: Call }

type Branch = readonly Turn[] | undefined
type Played = Result & { readonly branch?: Branch }

/** Returns the turns that replace the rest of the script, if the call has some. */
export async function playCall(stage: Stage, call: MadeCall): Promise<Branch> {
  const played = (call.script.approval && (await confirm(stage, call))) || (await execute(stage, call))
  stage.voice.result?.(call, played)
  stage.meter.read(played.text)
  return played.branch
}

/** Returns the result of a call that may not run. */
async function confirm(stage: Stage, call: MadeCall): Promise<Played | undefined> {
  const { agreed, reason } = await put(stage, { id: stage.newId(), kind: 'approval', call })
  if (agreed) return undefined
  return { text: `denied by user${reason ? `: ${reason}` : ''}`, outcome: 'rejected', branch: call.script.ifRejected }
}

async function execute(stage: Stage, call: MadeCall): Promise<Played> {
  const { ask, child, output = [], ms, hold, result, error } = call.script
  let played: Played | undefined
  if (ask) played = await requestInput(stage, call, ask)
  else if (child) played = await delegate(stage, call, child)
  if (played && played.outcome !== 'ok') return played

  await stage.pacer.pause(ms ?? (played ? 0 : PACE.call))
  await stage.pacer.until(hold?.())
  return { ...played, text: result ?? played?.text ?? output.join('').trim(), outcome: error ? 'error' : 'ok' }
}

async function requestInput(stage: Stage, call: MadeCall, ask: Ask): Promise<Played> {
  const { agreed, answer = {} } = await put(stage, { id: stage.newId(), kind: 'input', call, ask })
  return agreed
    ? { text: JSON.stringify(answer), outcome: 'ok', branch: call.script.ifAccepted?.(answer) }
    : { text: 'No input was given.', outcome: 'error', branch: call.script.ifRejected }
}

async function delegate(parent: Stage, call: MadeCall, { agent, turns }: Child): Promise<Played> {
  if (call.name === 'run_background_agent') return { text: `Started ${agent} in the background.`, outcome: 'ok' }
  const voice = parent.voice.child?.(call, agent) ?? {}
  const ending = await parent.play({ ...parent, voice }, turns)
  voice.end?.(ending)
  return ending.failure ? { text: ending.failure.message, outcome: 'error' } : { text: ending.text, outcome: 'ok' }
}
