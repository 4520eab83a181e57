import type { RootVoice, Send, Tokens } from '../player/voice'
import { createSessionVoice } from './session-voice'

const REASONS = new Map<string | null, string>([
  ['stop', 'stop'],
  ['length', 'length'],
  ['refusal', 'content-filter'],
  ['tool_calls', 'tool-calls'],
  ['error', 'error'],
])

/** A run is opened with the id of the assistant message that it starts or continues. */
export function createRootVoice(send: Send, newId: () => string): RootVoice<string> {
  const voice = createSessionVoice(send, newId)

  function finishRun(reason: string | null, tokens: Tokens | undefined): void {
    const usage = tokens && {
      inputTokens: tokens.input,
      outputTokens: tokens.output,
      totalTokens: tokens.input + tokens.output,
    }
    voice.endTurn?.()
    send({ type: 'finish', finishReason: REASONS.get(reason) ?? 'other', messageMetadata: usage && { usage } })
    send('[DONE]')
  }

  return {
    ...voice,
    open: (messageId) => send({ type: 'start', messageId }),
    // The SDK has no other question, and none at all for a sub-agent.
    ask(question) {
      if (question.kind !== 'approval') return false
      send({ type: 'tool-approval-request', approvalId: question.id, toolCallId: question.call.id })
      return true
    },
    suspend: (tokens) => finishRun('tool_calls', tokens),
    end({ failure, finish }, tokens) {
      if (failure) send({ type: 'error', errorText: failure.message })
      finishRun(finish, tokens)
    },
  }
}
