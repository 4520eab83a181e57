export type Chunk = { readonly type: string; readonly [field: string]: unknown }

type Part = { type: string; text?: string; [field: string]: unknown }

export type ChildMessage = { readonly id: ''; readonly role: 'assistant'; readonly parts: Part[] }

const TOOL_STATES: Readonly<Record<string, string>> = {
  'tool-input-available': 'input-available',
  'tool-input-error': 'output-error',
  'tool-output-available': 'output-available',
  'tool-output-error': 'output-error',
}

/** Builds a sub-agent's message from its chunks, as `readUIMessageStream` does. Returns whether to send it again. */
export function applyChunk({ parts }: ChildMessage, chunk: Chunk): boolean {
  const { type, toolCallId, toolName, dynamic: _dynamic, ...fields } = chunk
  const [family = '', phase] = type.split('-')
  const state = TOOL_STATES[type]
  if (type === 'start-step' || type === 'reset-step') {
    if (type === 'start-step') parts.push({ type: 'step-start' })
    else parts.length = parts.findLastIndex((part) => part.type === 'step-start') + 1
    return type === 'reset-step'
  }
  if (family === 'text' || family === 'reasoning') {
    const part = parts.findLast((it) => it.type === family)
    if (phase === 'start' || !part) parts.push({ type: family, text: '', state: 'streaming' })
    else if (phase === 'delta') part.text += String(chunk.delta)
    else part.state = 'done'
  } else if (type === 'tool-input-start') {
    parts.push({ type: `tool-${String(toolName)}`, toolCallId, state: 'input-streaming' })
  } else if (state) {
    Object.assign(parts.find((part) => part.toolCallId === toolCallId) ?? {}, { state, preliminary: undefined }, fields)
  } else if (type === 'source-url' || type === 'file') {
    parts.push({ ...chunk })
  } else {
    return false
  }
  return true
}
