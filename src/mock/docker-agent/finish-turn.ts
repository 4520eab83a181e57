import { estimateTokens } from '../estimate-tokens'
import type { Turn } from '../scenario'
import { emit, emitInSession, MODEL } from './events'
import { store } from './session'
import type { Stage } from './stage'
import type { StreamedTurn } from './stream-turn'
import { toolDefinition } from './tool-definition'
import { charge, emitUsage } from './usage'

export function finishTurn(stage: Stage, turn: Turn, streamed: StreamedTurn, afterCalls: boolean): void {
  const { session } = stage
  const refused = turn.finish === 'refusal'
  const calls = refused ? [] : streamed.calls.map(({ wire }) => wire)
  const reported = turn.finish ?? 'stop'
  const reason = reported === 'stop' && calls.length > 0 ? 'tool_calls' : reported
  const written = streamed.reasoning + streamed.text + calls.map((call) => call.function.arguments).join('')
  const tokens = turn.usage ?? { input: session.contextTokens, output: estimateTokens(written) }
  const charged = turn.finish === null ? undefined : charge(session, tokens)
  const empty = streamed.text.trim() === '' && calls.length === 0

  if (refused) warn(stage, 'refused to respond', reason)
  else if (empty && !(afterCalls && reason === 'stop')) warn(stage, 'returned an empty response', reason)
  if (empty) return emitUsage(stage)

  const definitions = calls.map((call) => toolDefinition(call.function.name))
  streamed.dropPartial()
  store(session, stage.host.clock.now(), {
    agent_name: stage.speaker.agent,
    message: {
      role: 'assistant',
      content: streamed.text,
      reasoning_content: streamed.reasoning || undefined,
      ...(calls.length > 0 && { tool_calls: calls, tool_definitions: definitions }),
      ...charged,
      model: MODEL.ref,
      finish_reason: reason,
    },
  })
  emitInSession(stage, 'message_added')
  emitUsage(stage, charged && { ...charged, reason })
}

function warn(stage: Stage, what: string, reason: string): void {
  emit(stage, 'warning', { message: `Model ${MODEL.ref} ${what} (stop reason: ${reason}).` })
}
