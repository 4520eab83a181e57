import type { Send, Voice } from '../player/voice'
import { interruptFor } from './interrupt'

type Subagent = {
  readonly subagentRunId: string
  readonly name: string
  readonly parentToolCallId: string
  readonly parentSubagentRunId?: string
}

/** What the sessions of one exchange share. `subagents` holds those at work, parents first. */
export type Shared = {
  readonly send: Send
  readonly newId: () => string
  readonly interrupts: object[]
  readonly subagents: Set<Subagent>
}

export function createSessionVoice(shared: Shared, subagentRunId?: string): Voice {
  const send = (type: string, fields: object): void => shared.send({ type, ...fields, subagentRunId })
  let open: { readonly part: 'text' | 'reasoning'; readonly messageId: string } | undefined
  let turnId = ''
  let name: string | undefined

  function openMessage(part: 'text' | 'reasoning'): string {
    closeMessage()
    const messageId = part === 'text' ? turnId : shared.newId()
    if (part === 'text') {
      send('TEXT_MESSAGE_START', { messageId, role: 'assistant', name })
    } else {
      send('REASONING_START', { messageId })
      send('REASONING_MESSAGE_START', { messageId, role: 'reasoning' })
    }
    open = { part, messageId }
    return messageId
  }
  function closeMessage(): void {
    if (!open) return
    const ends = open.part === 'text' ? ['TEXT_MESSAGE_END'] : ['REASONING_MESSAGE_END', 'REASONING_END']
    for (const type of ends) send(type, { messageId: open.messageId })
    open = undefined
  }

  return {
    beginTurn(agent) {
      turnId = shared.newId()
      name = agent ?? name
    },
    say(part, delta) {
      const messageId = open?.part === part ? open.messageId : openMessage(part)
      send(part === 'text' ? 'TEXT_MESSAGE_CONTENT' : 'REASONING_MESSAGE_CONTENT', { messageId, delta })
    },
    beginCall(call) {
      closeMessage()
      send('TOOL_CALL_START', { toolCallId: call.id, toolCallName: call.name, parentMessageId: turnId })
    },
    addArguments: ({ id }, delta) => send('TOOL_CALL_ARGS', { toolCallId: id, delta }),
    endCall: ({ id }) => send('TOOL_CALL_END', { toolCallId: id }),
    ask(question) {
      shared.interrupts.push({ ...interruptFor(question), subagentRunId })
      return true
    },
    child: (call, agent) =>
      startSubagent(shared, {
        subagentRunId: shared.newId(),
        name: agent,
        parentToolCallId: call.id,
        parentSubagentRunId: subagentRunId,
      }),
    result: ({ id }, { text }) => send('TOOL_CALL_RESULT', { messageId: `r-${id}`, toolCallId: id, content: text }),
    endTurn: closeMessage,
  }
}

function startSubagent(shared: Shared, subagent: Subagent): Voice {
  const { subagentRunId } = subagent
  const voice = createSessionVoice(shared, subagentRunId)
  shared.subagents.add(subagent)
  shared.send({ type: 'SUBAGENT_STARTED', ...subagent })
  return {
    ...voice,
    end({ failure }) {
      voice.endTurn?.()
      shared.subagents.delete(subagent)
      if (failure) shared.send({ type: 'SUBAGENT_ERROR', subagentRunId, ...failure })
      else shared.send({ type: 'SUBAGENT_FINISHED', subagentRunId, outcome: { type: 'success' } })
    },
  }
}
