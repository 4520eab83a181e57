import type { Message } from '../messages'
import { goesOnAfterCut } from './vendors'

/**
 * ACP's `messageId` is optional, and agents use it loosely: some give each chunk a new id, and some leave it off part of
 * a message. This decides which message a chunk really belongs to.
 */
export class MessageIds {
  /** By session: the id that the last chunk had, the message that it went to, and how many chunks in a row had that id. */
  private readonly last = new Map<string, { given?: string; resolved?: string; chunks: number }>()
  /** The agent has changed ids in mid-sentence after a single chunk, so its ids say nothing about messages. */
  private isIdPerChunk = false

  /** `open` is the message that the chunk could continue. */
  resolve(sessionId: string, given: string | undefined, delta: string, open?: Message): string | undefined {
    const last = this.last.get(sessionId)
    const isSameId = last !== undefined && last.given === given
    let resolved = isSameId && (open || given !== undefined) ? last.resolved : given
    if (!isSameId && open && !open.cut && (this.isIdPerChunk || goesOnAfterCut(open.text, delta))) {
      this.isIdPerChunk ||= last?.chunks === 1 && last.given !== open.id && given !== undefined
      resolved = open.id
    }
    this.last.set(sessionId, { given, resolved, chunks: isSameId ? last.chunks + 1 : 1 })
    return resolved
  }
}
