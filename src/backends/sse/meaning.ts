import type { WireFrame } from '../backend'
import { jsonIn, messageIn, printed, recordOf, stringIn } from '../fields'

/* What a frame of a hand-written endpoint means. These are common conventions, and anything else is `unknown`. */

export type Meaning =
  /**
   * `strength` says how surely the field holds a piece of the answer. A `whole` text may repeat the pieces before it.
   * `isDelta` is true if the field's very name says that it holds only what is new.
   */
  | { kind: 'text'; text: string; strength: 'bare' | 'weak' | 'piece' | 'whole'; isDelta?: boolean }
  | { kind: 'reasoning' | 'status' | 'error'; text: string }
  | { kind: 'call' | 'result'; id: string; name: string; text: string; isError?: boolean }
  | { kind: 'sources'; items: unknown[] }
  | { kind: 'nothing' | 'unknown' }

/** These patterns match a frame's type after it is converted to snake_case. */
const TYPES = {
  text: /^(|message|data|stream|assistant|ai|text\/plain|(on_)?(llm_|chat_model_)?(new_token|stream)|((ai|assistant|agent|llm|message|answer|response|stream|text|content|output)_)?(token|text|delta|chunk|content|message))$/,
  either: /^(answer|response|output|result)$/,
  whole: /^(final|(final|full|complete)_(answer|response|output|message|text|result))$/,
  end: /^((stream|message|response|run|chat)_)?(done|end|finish|finished|complete|completed|close|stop|eos|eof)$/,
  reasoning: /^(reasoning|thinking|thought)(_(token|delta|chunk|content))?$/,
  result: /^((on_)?(tool|function)(_call)?_(end|result|output|response|done|finished|completed?|error)|observation)$/,
  call: /^((on_)?(tool|function)(_call)?(_(start|started|use|call|called|begin))?|action)$/,
  status: /^(status|progress|step|info|log)$/,
  sources: /^(sources?|citations?)$/,
  nothing:
    /^(ping|heartbeat|keep_?alive|open|connected|init|meta(data)?|usage|session|((stream|message|response|run)_)?(start|started|begin))$/,
}
const END_MARKER = /^\s*(\[(DONE|END|EOS|EOF)\]|<END>|__END__)\s*$/i
const PIECE_PATHS =
  'token content text delta chunk token.text delta.content delta.text message.content data.token data.content data.text data.delta data.chunk.content'.split(
    ' ',
  )
const DELTA_PATH = /token|delta|chunk/
const DELTA_PATHS = PIECE_PATHS.filter((path) => DELTA_PATH.test(path))
const WEAK_PATHS = ['response', 'answer', 'reply', 'output', 'result', 'message', 'data']

/** `path` has dots between its keys and indexes, such as `choices.0.text`. */
export function valueAt(json: unknown, path: string): unknown {
  return (path.match(/[^.[\]]+/g) ?? []).reduce((value, key) => recordOf(value)[key], json)
}

function textAt(json: unknown, paths: readonly string[]): string | undefined {
  const texts = paths.map((path) => valueAt(json, path)).filter((it) => typeof it === 'string')
  return texts.find(Boolean) ?? texts[0]
}

/** A model's token can be a number, a bracket or `{}`, so only a structure that holds something counts as JSON. */
function structureIn(data: string): Record<string, unknown> | undefined {
  const json = /^\s*(\{\s*"|\[\s*[{"])/.test(data) ? jsonIn(data) : undefined
  return json === undefined ? undefined : recordOf(json)
}

function typeOf({ event }: WireFrame, json?: Record<string, unknown>): string {
  const plain = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[-. ]/g, '_').toLowerCase()
  const [own, named] = [plain(stringIn(json?.type, json?.event, json?.kind)), plain(event ?? '')]
  // A specific event name, such as `tool_end`, takes priority over a `type` field in the data.
  return TYPES.text.test(named) ? own || named : named
}

export function isEnd(frame: WireFrame, marker?: string): boolean {
  const json = structureIn(frame.data)
  if (marker !== undefined)
    return (
      [frame.data.trim(), frame.event, json?.type, json?.event, json?.status].includes(marker) ||
      (json !== undefined && valueAt(json, marker) === true)
    )
  return (
    END_MARKER.test(frame.data) || TYPES.end.test(typeOf(frame, json)) || json?.done === true || json?.finished === true
  )
}

function toolIn(kind: 'call' | 'result', type: string, data: string, json?: Record<string, unknown>): Meaning {
  if (!json) return { kind, id: '', name: kind === 'call' ? data.trim() : '', text: kind === 'call' ? '' : data }
  const nested = [json.data, json.content, json.tool, json.tool_call, json.function].map(recordOf)
  const it = Object.assign({}, ...nested, json) as Record<string, unknown>
  const id = stringIn(it.tool_call_id, it.toolCallId, it.call_id, it.id, it.run_id)
  const name = stringIn(it.name, it.tool_name, it.toolName, it.tool)
  const output = it.output ?? it.result ?? it.error
  if (kind === 'call' && output === undefined) {
    const args = it.input ?? it.args ?? it.arguments ?? it.tool_input ?? it.parameters ?? {}
    return { kind, id, name, text: typeof args === 'string' ? args : JSON.stringify(args) }
  }
  const isError = type.endsWith('error') || Boolean(it.error || it.is_error)
  return { kind: 'result', id, name, text: printed(output ?? it.content ?? it.response ?? it.data), isError }
}

function textIn(type: string, json: Record<string, unknown>): Meaning {
  const role = stringIn(json.role, recordOf(json.message).role)
  if (/^(user|human|system|tool)$/.test(role)) return { kind: 'nothing' }
  const piece = textAt(json, PIECE_PATHS)
  const thought = textAt(json, ['reasoning', 'reasoning_content', 'thinking', 'message.thinking'])
  if (thought && !piece) return { kind: 'reasoning', text: thought }
  const text = piece ?? textAt(json, WEAK_PATHS)
  if (typeof json.status === 'string' && piece === undefined && (text === undefined || text === json.message))
    return { kind: 'status', text: text ?? json.status }
  if (text === undefined)
    return Array.isArray(json.sources) ? { kind: 'sources', items: json.sources } : { kind: 'unknown' }
  if (TYPES.whole.test(type) || TYPES.end.test(type)) return { kind: 'text', text, strength: 'whole' }
  const isDelta = text === textAt(json, DELTA_PATHS)
  return { kind: 'text', text, strength: piece === undefined || TYPES.either.test(type) ? 'weak' : 'piece', isDelta }
}

/** With a `textPath`, the answer is only what is found there. */
export function meaningOf(frame: WireFrame, textPath?: string): Meaning {
  const { data } = frame
  if (frame.event === 'text/plain') return { kind: 'text', text: data, strength: 'bare' }
  const json = structureIn(data)
  const type = typeOf(frame, json)
  const paths = [...(textPath === undefined ? [] : [textPath]), ...PIECE_PATHS, ...WEAK_PATHS, type]
  const words = (): string => (json ? (textAt(json, paths) ?? '') : data)
  if (TYPES.result.test(type)) return toolIn('result', type, data, json)
  if (TYPES.call.test(type)) return toolIn('call', type, data, json)
  if (type === 'error' || json?.error) return { kind: 'error', text: messageIn(json) ?? (words() || data) }
  if (TYPES.reasoning.test(type)) return { kind: 'reasoning', text: words() }
  // A "step" can also be a piece of the answer, so a configured path outranks that name.
  const isConfiguredStep = type === 'step' && textPath !== undefined && typeof valueAt(json, textPath) === 'string'
  if (TYPES.status.test(type) && !isConfiguredStep && words()) return { kind: 'status', text: words() }
  if (TYPES.sources.test(type)) return { kind: 'sources', items: [json?.sources ?? json?.data ?? jsonIn(data)].flat() }
  const found = textPath === undefined ? undefined : valueAt(json, textPath)
  if (typeof found === 'string')
    return {
      kind: 'text',
      text: found,
      strength: TYPES.end.test(type) ? 'whole' : 'piece',
      isDelta: DELTA_PATH.test(textPath ?? ''),
    }
  if (TYPES.nothing.test(type) || END_MARKER.test(data) || (!json && TYPES.end.test(type))) return { kind: 'nothing' }
  const holdsText = [TYPES.text, TYPES.either, TYPES.whole, TYPES.end].some((pattern) => pattern.test(type))
  if (!holdsText || textPath !== undefined) return { kind: 'unknown' }
  if (json) return textIn(type, json)
  // This is truncated JSON, or a Python dict printed with `repr`.
  if (/^\s*\[?\{\s*["'][^"']+["']\s*:/.test(data)) return { kind: 'unknown' }
  return { kind: 'text', text: data, strength: TYPES.whole.test(type) ? 'whole' : 'bare' }
}

/** Whether a frame holds an agent's words or work, in one of the usual hand-written shapes. */
export function isPlainContent(frame: WireFrame): boolean {
  const meaning = meaningOf(frame)
  if (meaning.kind === 'text')
    return /\S/.test(meaning.text) && !/^\s*\{/.test(meaning.strength === 'bare' ? meaning.text : '')
  return meaning.kind === 'reasoning' || meaning.kind === 'status' || (meaning.kind === 'call' && meaning.name !== '')
}
