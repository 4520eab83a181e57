import { ThinkTags } from './think-tags'

/** When the protocol marked a message's start and end, on a counter that ticks once for each such mark. */
export type Span = { startedAt: number; endedAt?: number; isPart?: boolean }

/** One text of the agent's. Where the protocol gives no ids, it is whatever was said with no call or result between. */
export type Message = {
  readonly id?: string
  text: string
  /** The end of `text` that no event has carried yet. */
  unsent: string
  readonly tags: ThinkTags
  /** How many calls had started when the message began. */
  readonly callsBefore: number
  /** Its place among all the messages of the run. */
  readonly order: number
  /** A part of the same model response as the message before it, so no paragraph break comes between them. */
  readonly isPart?: boolean
  isEnded?: boolean
  /** The protocol had it marked as open when its turn's last call started. */
  spansCall?: boolean
  /** More text under its id is a new text. After a `soft` cut, text that continues its sentence still belongs to it. */
  cut?: 'soft' | 'hard'
  /** It was reopened after another message, and has moved to a later turn. */
  wasReopened?: boolean
}

/** The minimum length of a match. A shorter text could appear in any output by chance. */
const MIN_MATCH_LENGTH = 12

export function newMessage(id: string | undefined, callsBefore: number, order: number, isPart?: boolean): Message {
  return { id, text: '', unsent: '', tags: new ThinkTags(), callsBefore, order, isPart }
}

export function breakBefore({ isPart }: Message): string {
  return isPart ? '' : '\n\n'
}

/** The text of a turn. Messages that overlapped in time share one turn, a paragraph each. */
export function joined(messages: readonly Message[]): string {
  return messages.reduce((text, it) => (text && it.text ? text + breakBefore(it) + it.text : text || it.text), '')
}

/** The length of the text that events have carried for these messages. */
export function sentLength(messages: readonly Message[]): number {
  return messages.reduce((length, it) => {
    const own = it.text.length - it.unsent.length
    return length + own + (length > 0 && own > 0 ? breakBefore(it).length : 0)
  }, 0)
}

/** Whether a call's output holds this text, however it was quoted or escaped. If so, a sub-agent wrote the text. */
export function repeats(output: string, { text }: Message): boolean {
  if (output.includes(JSON.stringify(text.trim())) || output.includes(`'${text.trim()}'`)) return true
  const letters = (it: string): string => it.replace(/\\[nrt]|[^\p{L}\p{N}]/gu, '')
  const [said, returned] = [letters(text), letters(output)]
  return returned.includes(said) && (said.length >= MIN_MATCH_LENGTH || returned.length <= 2 * said.length)
}

/** Whether `delta` goes on between two words of the sentence that `text` ends in. */
export function continuesSentence(text: string, delta: string): boolean {
  return /^[\p{L}\p{N},] \p{Ll}/u.test(text.slice(text.endsWith(' ') ? -2 : -1) + delta.slice(0, 2))
}

export function withoutSpace(text: string): string {
  return text.replace(/\s+/g, '')
}

/** Whether `stored` is the last few streamed texts in a row. Some frameworks store narration and answer as one text. */
export function isTailOf(streamed: readonly string[], stored: string): boolean {
  let rest = withoutSpace(stored)
  for (const text of streamed.toReversed()) {
    const piece = withoutSpace(text)
    if (!rest.endsWith(piece)) return false
    rest = rest.slice(0, rest.length - piece.length)
    if (rest === '') return true
  }
  return false
}
