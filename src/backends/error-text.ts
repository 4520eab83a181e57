import type { End } from '../transcript/events'
import { jsonIn, messageIn } from './fields'

const SENTENCE_LENGTH = 300
const RAW_LENGTH = 20_000
const MOST_WRAPPINGS = 6

/** What each library on the way puts before the cause, such as "litellm.BadRequestError: OpenAIException - ". */
const WRAPPING = /^((\w+\.)+\w*(Error|Exception)|\w+Exception|Internal error|API Error|Error code)(:| -) (\d{3}( -)? )?/
const IN_PYTHON_DICT = /['"]message['"]: *(['"])((?:\\.|(?!\1).)+)\1/

/** The cause that lies one layer further in, if there is one. */
function unwrapped(text: string): string | undefined {
  if (/^Traceback \(most/m.test(text)) return text.split('\n').findLast((line) => /^\w[\w.]*: /.test(line))
  const json = text.slice(Math.max(0, text.indexOf('{')), text.lastIndexOf('}') + 1)
  const inner = json.startsWith('{') ? (messageIn(jsonIn(json)) ?? IN_PYTHON_DICT.exec(json)?.[2]) : undefined
  return inner || (WRAPPING.test(text) ? text.replace(WRAPPING, '') : undefined)
}

/** The cause in an error that gateways and frameworks have wrapped in JSON, prefixes and stack traces, as one line. */
export function causeIn(raw: string): string {
  let text = raw.trim().slice(0, RAW_LENGTH)
  for (let layer = 0; layer < MOST_WRAPPINGS; layer++) text = unwrapped(text)?.trim() || text
  const line = (text.split(/\n\s*\n|\n\s+at /, 1)[0] ?? '').replace(/\s+/g, ' ')
  return line.length > SENTENCE_LENGTH ? `${line.slice(0, SENTENCE_LENGTH)}…` : line
}

/** A failure with its cause as the message. The backend's own text is kept where it says more. */
export function readable(end: End): End {
  if (end.kind !== 'failed' || !end.message || end.raw) return end
  const message = causeIn(end.message)
  return message === end.message.trim() ? end : { ...end, message, raw: keptOf(end.message) }
}

export function keptOf(raw: string): string {
  return raw.trim().slice(0, RAW_LENGTH)
}
