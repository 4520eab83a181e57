import type { End } from '../transcript/events'
import { jsonIn, messageIn } from './fields'

const SENTENCE_LENGTH = 300
const RAW_LENGTH = 20_000
const MOST_WRAPPINGS = 6

/** The prefixes that gateways and SDKs put before the cause, such as "litellm.BadRequestError: OpenAIException - ". */
const WRAPPING = /^((\w+\.)+\w*(Error|Exception)|\w+Exception|Internal error|API Error|Error code)(:| -) (\d{3}( -)? )?/
const IN_PYTHON_DICT = /['"]message['"]: *(['"])((?:\\.|(?!\1).)+)\1/

/** Words that can introduce a server's reply, such as "status_code: 429, body:". */
const INTRODUCES_REPLY = /(error|exception|body|response|\b\d{3}\b)[^:]{0,24}[\s:-]*\[?$/i
/** A first paragraph that only announces the cause, such as "Request failed." */
const ONLY_ANNOUNCES = /^.{0,60}(\b(failed|error|occurred|went wrong)[.!]?|:)$/i

/** The message of the JSON or Python dict in `text`, unless that is only data which the error quotes. */
function quotedCause(text: string): string | undefined {
  const [start, end] = [text.indexOf('{'), text.lastIndexOf('}') + 1]
  if (start < 0) return undefined
  const [before, json, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)]
  const isReply =
    /^\[?\s*$/.test(before) ||
    /['"]error['"]:/.test(json) ||
    (INTRODUCES_REPLY.test(before.slice(-80)) && /^[\s\].]*$/.test(after))
  return isReply ? (messageIn(jsonIn(json)) ?? IN_PYTHON_DICT.exec(json)?.[2]) : undefined
}

/** Unwraps one layer of an error's text. Undefined if there is no inner layer. */
function unwrapped(text: string): string | undefined {
  if (/^Traceback \(most/m.test(text)) return text.split('\n').findLast((line) => /^\w[\w.]*: /.test(line))
  return quotedCause(text) || (WRAPPING.test(text) ? text.replace(WRAPPING, '') : undefined)
}

/** The cause in an error that gateways and frameworks have wrapped in JSON, prefixes and stack traces, as one line. */
export function causeIn(raw: string): string {
  let text = raw.trim().slice(0, RAW_LENGTH)
  for (let layer = 0; layer < MOST_WRAPPINGS; layer++) text = unwrapped(text)?.trim() || text
  const [first = '', second = ''] = (text.split(/\n\s+at /, 1)[0] ?? '').split(/\n\s*\n/, 2)
  const line = (ONLY_ANNOUNCES.test(first) ? `${first} ${second}` : first).replace(/\s+/g, ' ').trim()
  return line.length > SENTENCE_LENGTH ? `${line.slice(0, SENTENCE_LENGTH)}…` : line
}

/** Replaces a failure's message with its cause. `raw` keeps the backend's full text, if that says more. */
export function readable(end: End): End {
  if (end.kind !== 'failed' || !end.message || end.raw) return end
  const message = causeIn(end.message)
  return message === end.message.trim() ? end : { ...end, message, raw: keptOf(end.message) }
}

export function keptOf(raw: string): string {
  return raw.trim().slice(0, RAW_LENGTH)
}
