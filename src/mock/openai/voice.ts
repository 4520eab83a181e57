import type { Ending, RootVoice, Send } from '../player/voice'

/** Every step shares one message. Results and sub-agents have no place in it. `head` opens each chunk. */
export function createVoice(send: Send, head: object, includesUsage: boolean): RootVoice<undefined> {
  const sendDelta = (delta: object, finish_reason: string | null = null): void =>
    send({ ...head, choices: [{ index: 0, delta, finish_reason }] })
  let index = -1
  let endsInText = false
  let separator = ''

  return {
    open: () => sendDelta({ role: 'assistant', content: null }),
    beginTurn() {
      separator = endsInText ? '\n\n' : ''
    },
    say(part, delta) {
      if (part === 'reasoning') return sendDelta({ reasoning_content: delta })
      sendDelta({ content: separator + delta })
      separator = ''
      endsInText = true
    },
    beginCall({ id, name }) {
      endsInText = false
      sendDelta({ tool_calls: [{ index: ++index, id, type: 'function', function: { name, arguments: '' } }] })
    },
    addArguments: (_call, delta) => sendDelta({ tool_calls: [{ index, function: { arguments: delta } }] }),
    end(ending, tokens) {
      const { failure } = ending
      if (failure) send({ error: { ...failure, type: 'server_error' } })
      if (ending.finish !== null) sendDelta({}, reasonFor(ending))
      if (tokens && includesUsage) {
        const { input, output } = tokens
        const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output }
        send({ ...head, choices: [], usage })
      }
      send('[DONE]')
    },
  }
}

/** `tool_calls` tells a client to run them, so calls that the server ran end with `stop`. */
function reasonFor({ finish, unrun }: Ending): string | null {
  if (finish === 'tool_calls' && !unrun) return 'stop'
  return finish === 'refusal' ? 'content_filter' : finish
}
