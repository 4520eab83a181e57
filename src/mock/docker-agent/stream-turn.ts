import { PACE, streamArguments, streamText } from '../pace'
import type { Call, Turn } from '../scenario'
import { emit, emitAgentInfo, emitInSession, emitUnstamped, MODEL } from './events'
import type { Entry } from './session'
import type { Stage } from './stage'
import { toolDefinition } from './tool-definition'

export type AnnouncedCall = {
  readonly call: Call
  readonly wire: { id: string; type: 'function'; function: { name: string; arguments: string } }
}

export type StreamedTurn = {
  readonly text: string
  readonly reasoning: string
  readonly calls: readonly AnnouncedCall[]
  /** Takes the unfinished entry out of history, to make way for the finished one. */
  readonly dropPartial: () => void
}

/** Sends all that the model says in a turn, short of finishing it. */
export async function streamTurn(stage: Stage, turn: Turn): Promise<StreamedTurn> {
  const { pacer, session } = stage
  let said = { text: '', reasoning: '' }
  let partial: { message: Entry } | undefined

  // The root's text is saved on every delta, so a turn that is cut off stays in history, with no created_at.
  function savePartial(): void {
    if (session !== stage.root.session) return
    const message: Entry = {
      agent_name: stage.speaker.agent,
      message: { role: 'assistant', content: said.text, reasoning_content: said.reasoning || undefined },
    }
    if (partial) partial.message = message
    else session.items.push((partial = { message }))
  }
  const say = (part: 'text' | 'reasoning') => (content: string) => {
    said[part] += content
    savePartial()
    emitInSession(stage, part === 'text' ? 'agent_choice' : 'agent_choice_reasoning', { content })
  }

  await pacer.pause(PACE.firstToken)
  for (const attempt of ['retry', 'fallback'] as const) {
    if (turn[attempt] === undefined) continue
    await streamText(pacer, turn[attempt], say('text'))
    if (attempt === 'fallback') emitFallback(stage)
    await pacer.pause(PACE.firstToken)
    said = { text: '', reasoning: '' }
  }
  await streamText(pacer, turn.reasoning, say('reasoning'))
  await streamText(pacer, turn.text, say('text'))
  const calls: AnnouncedCall[] = []
  for (const call of turn.calls ?? []) calls.push(await announce(stage, call))
  await pacer.until(turn.hold?.())
  if (turn.fallback !== undefined) emitAgentInfo(stage, MODEL.spare)

  const dropPartial = (): void => {
    if (partial) session.items.splice(session.items.lastIndexOf(partial), 1)
  }
  return { ...said, calls, dropPartial }
}

function emitFallback(stage: Stage): void {
  emitUnstamped(stage, 'model_fallback', {
    agent_name: stage.speaker.agent,
    failed_model: MODEL.ref,
    fallback_model: MODEL.spare,
    reason: 'error receiving from stream: unexpected EOF',
    attempt: 1,
    max_attempts: 1,
  })
}

async function announce(stage: Stage, call: Call): Promise<AnnouncedCall> {
  const { name, args } = call
  const head = { id: `call_${stage.host.newId()}`, type: 'function' } as const
  const json = typeof args === 'string' ? args : JSON.stringify(args)
  emit(stage, 'partial_tool_call', {
    tool_call: { ...head, function: { name } },
    tool_definition: toolDefinition(name),
  })
  await streamArguments(stage.pacer, json, (delta) => {
    emit(stage, 'partial_tool_call', { tool_call: { ...head, function: { name, arguments: delta } } })
  })
  return { call, wire: { ...head, function: { name, arguments: json } } }
}
