import { ThinkTags } from './think-tags'

/** One text of the agent's. Where the protocol gives no ids, it is whatever was said with no call or result between. */
export type Message = {
  readonly id?: string
  text: string
  readonly tags: ThinkTags
  /** How many calls had started when it began. */
  readonly callsBefore: number
  /** The protocol has marked its end. */
  isEnded?: boolean
  /** A call's result has come since, so more under its id is another text. */
  isCut?: boolean
}

/** A few words can turn up in any output by chance. */
const TELLING_LENGTH = 12

export function newMessage(id: string | undefined, callsBefore: number): Message {
  return { id, text: '', tags: new ThinkTags(), callsBefore }
}

/** The text of a turn. Messages that overlapped in time share one, a paragraph each. */
export function joined(messages: readonly Message[]): string {
  return messages.flatMap(({ text }) => text || []).join('\n\n')
}

/** Whether a call's output holds this text, however it was quoted or escaped. Then a sub-agent wrote the text. */
export function repeats(output: string, { text }: Message): boolean {
  const letters = (it: string): string => it.replace(/\\[nrt]|[^\p{L}\p{N}]/gu, '')
  const [said, returned] = [letters(text), letters(output)]
  return returned.includes(said) && (said.length >= TELLING_LENGTH || returned.length <= 2 * said.length)
}

/** No agent ends a text between two words of a sentence, so the result that came there was of other work. */
export function continuesSentence({ text }: Message, delta: string): boolean {
  return /^[\p{L}\p{N},] \p{Ll}/u.test(text.slice(text.endsWith(' ') ? -2 : -1) + delta.slice(0, 2))
}
