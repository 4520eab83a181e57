import { MODEL } from '../player/settings'
import type { RootVoice, Send, Tokens } from '../player/voice'
import { createSessionVoice, type Shared } from './session-voice'

export type RunIds = { readonly threadId: string; readonly runId: string }

/** AG-UI has no finish reasons, so an output limit can only be an error. */
const OUTPUT_LIMIT = { message: 'The model reached its output limit.', code: 'output_limit' }

export function createRootVoice(send: Send, newId: () => string): RootVoice<RunIds> {
  const shared: Shared = { send, newId, interrupts: [], subagents: new Set() }
  const voice = createSessionVoice(shared)
  let ids: RunIds | undefined
  const finishRun = (outcome: object, tokens: Tokens | undefined): void =>
    send({ type: 'RUN_FINISHED', ...ids, outcome, usage: usageOf(tokens) })

  return {
    ...voice,
    open(run) {
      ids = run
      send({ type: 'RUN_STARTED', ...ids, protocolVersion: '1.0' })
      for (const subagent of shared.subagents) send({ type: 'SUBAGENT_STARTED', ...subagent })
    },
    suspend(tokens) {
      for (const { subagentRunId } of [...shared.subagents].reverse())
        send({ type: 'SUBAGENT_FINISHED', subagentRunId, outcome: { type: 'suspended' } })
      finishRun({ type: 'interrupt', interrupts: shared.interrupts.splice(0) }, tokens)
    },
    end({ failure, finish, unrun }, tokens) {
      const error = finish === 'length' ? OUTPUT_LIMIT : failure
      if (error) return send({ type: 'RUN_ERROR', ...error, usage: usageOf(tokens) })
      voice.endTurn?.()
      finishRun({ type: 'success', pendingToolCallIds: unrun?.map(({ id }) => id) }, tokens)
    },
  }
}

function usageOf(tokens: Tokens | undefined): object[] | undefined {
  if (!tokens) return undefined
  const { input, output } = tokens
  return [{ model: MODEL, inputTokens: input, outputTokens: output, totalTokens: input + output }]
}
