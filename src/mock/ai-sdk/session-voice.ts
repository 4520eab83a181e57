import type { NamedCall, Voice } from '../player/voice'
import { applyChunk, type ChildMessage, type Chunk } from './child-message'

export function createSessionVoice(send: (chunk: Chunk) => void, newId: () => string): Voice {
  const children = new Map<string, ChildMessage>()
  let open: { readonly part: 'text' | 'reasoning'; readonly id: string } | undefined
  let inStep = false

  function closePart(): void {
    if (open) send({ type: `${open.part}-end`, id: open.id })
    open = undefined
  }

  return {
    beginTurn() {
      inStep = true
      send({ type: 'start-step' })
    },
    say(part, delta) {
      if (open?.part !== part) {
        closePart()
        open = { part, id: newId() }
        send({ type: `${part}-start`, id: open.id })
      }
      send({ type: `${part}-delta`, id: open.id, delta })
    },
    retract() {
      closePart()
      send({ type: 'reset-step' })
    },
    attach({ sources = [], files = [] }) {
      for (const source of sources) send({ type: 'source-url', sourceId: newId(), ...source })
      for (const file of files) send({ type: 'file', ...file })
    },
    beginCall: ({ id, name }) => send({ type: 'tool-input-start', toolCallId: id, toolName: name, dynamic: false }),
    addArguments: ({ id }, inputTextDelta) => send({ type: 'tool-input-delta', toolCallId: id, inputTextDelta }),
    endCall(call) {
      // The real SDK also ends the text only after the call has begun.
      closePart()
      send(inputChunk(call))
    },
    child({ id: toolCallId }) {
      const output: ChildMessage = { id: '', role: 'assistant', parts: [] }
      children.set(toolCallId, output)
      return createSessionVoice((chunk) => {
        if (applyChunk(output, chunk)) send({ type: 'tool-output-available', toolCallId, output, preliminary: true })
      }, newId)
    },
    result({ id: toolCallId }, { text, outcome }) {
      const output = children.get(toolCallId) ?? text
      if (outcome === 'rejected') send({ type: 'tool-output-denied', toolCallId })
      else if (outcome === 'error') send({ type: 'tool-output-error', toolCallId, errorText: text, dynamic: false })
      else send({ type: 'tool-output-available', toolCallId, output, dynamic: false })
    },
    endTurn() {
      closePart()
      if (inStep) send({ type: 'finish-step' })
      inStep = false
    },
  }
}

function inputChunk({ id: toolCallId, name: toolName, json }: NamedCall): Chunk {
  try {
    return { type: 'tool-input-available', toolCallId, toolName, input: JSON.parse(json) as unknown }
  } catch {
    return { type: 'tool-input-error', toolCallId, toolName, input: json, errorText: 'The input is not valid JSON.' }
  }
}
