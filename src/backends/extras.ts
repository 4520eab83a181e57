import type { BackendOptions, RunInput } from './backend'
import { savedText } from './history'
import { partsOf } from './prompt-parts'

export const PLACEHOLDERS = ['prompt', 'messages', 'history', 'session', 'system', 'model']
const PLACEHOLDER = new RegExp(`\\{\\{\\s*(${PLACEHOLDERS.join('|')})\\s*\\}\\}`, 'g')

type Table = Record<string, unknown>

const isTable = (value: unknown): value is Table => typeof value === 'object' && value !== null && !Array.isArray(value)

/** Whether a body template has a placeholder for the prompt. */
export function placesPrompt(body: unknown): boolean {
  return /\{\{\s*(prompt|messages)\s*\}\}/.test(JSON.stringify(body ?? {}))
}

export function unknownPlaceholderIn(text: string): string | undefined {
  return /\{\{\s*\w+\s*\}\}/.exec(text.replace(PLACEHOLDER, ''))?.[0]
}

function valueOf(name: string, { system, model }: BackendOptions, input: RunInput): unknown {
  if (name === 'prompt') return partsOf(input).words
  if (name === 'session') return input.sessionId
  if (name === 'system') return system ?? ''
  if (name === 'model') return model ?? ''
  const messages = (input.past ?? []).flatMap((exchange) => {
    const content = savedText(exchange)
    return [
      { role: 'user', content: partsOf(exchange.prompt).words },
      ...(content ? [{ role: 'assistant', content }] : []),
    ]
  })
  return [
    ...(system ? [{ role: 'system', content: system }] : []),
    ...(name === 'history' ? messages.slice(0, -1) : messages),
  ]
}

/** Fills in a template. A string that is only a placeholder is replaced by the value itself, which may be a list. */
export function fillIn(template: unknown, options: BackendOptions, input: RunInput): unknown {
  if (Array.isArray(template)) return template.map((item) => fillIn(item, options, input))
  if (isTable(template))
    return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, fillIn(value, options, input)]))
  if (typeof template !== 'string') return template
  const [first] = template.matchAll(PLACEHOLDER)
  if (first?.[0] === template) return valueOf(first[1] as string, options, input)
  return template.replace(PLACEHOLDER, (_, name: string) => {
    const value = valueOf(name, options, input)
    return typeof value === 'string' ? value : JSON.stringify(value)
  })
}

function merged(base: unknown, extra: unknown): unknown {
  if (!isTable(base) || !isTable(extra)) return extra
  return {
    ...base,
    ...Object.fromEntries(Object.entries(extra).map(([key, value]) => [key, merged(base[key], value)])),
  }
}

/** Adds the configured fields to a request's body. Tables are merged, and any other value replaces Upshot's own. */
export function withExtraFields<Body extends object>(options: BackendOptions, input: RunInput, body: Body): Body {
  return options.body ? (merged(body, fillIn(options.body, options, input)) as Body) : body
}
