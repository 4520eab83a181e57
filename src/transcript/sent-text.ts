import type { AgentEvent } from './events'
import type { Exchange } from './model'
import { withoutEscapes } from './terminal-escapes'

/** A prompt as the agent got it: a hook's reason has no colour codes, and the context that hooks added follows. */
export function sentText(prompt: Exchange['prompt']): string {
  if (!prompt) return ''
  const text = prompt.from === 'hook' ? withoutEscapes(prompt.text) : prompt.text
  return prompt.context ? `${text}\n\n${prompt.context}` : text
}

/** Every prompt and steer among these events, as the agent got it. */
export function sentPrompts(events: readonly AgentEvent[]): string[] {
  const prompts: Exchange['prompt'][] = []
  for (const event of events) {
    if (event.type === 'prompt') prompts.push(event)
    const last = prompts.at(-1)
    if (event.type === 'augment' && last) prompts[prompts.length - 1] = { ...last, context: event.text }
  }
  return prompts.map(sentText)
}
