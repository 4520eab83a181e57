import type { Pacer } from '../pace'
import type { Turn } from '../scenario'
import type { Meter } from './meter'
import type { Strands } from './strands'
import type { Ending, Question, Reply, Voice } from './voice'

/** One session at work. A child's stage is its parent's with another voice. */
export type Stage = {
  readonly voice: Voice
  readonly pacer: Pacer
  readonly strands: Strands
  readonly meter: Meter
  readonly newId: () => string
  /** Ends the response body, and unwinds the script as an abort does. */
  readonly hangUp: () => never
  /** Passed in to avoid an import cycle, since calls play sessions and sessions play calls. */
  readonly play: (stage: Stage, turns: readonly Turn[]) => Promise<Ending>
}

/** With nobody to ask, a server lets its agent go on, and has no input to give it. */
export async function put({ voice, strands }: Stage, question: Question): Promise<Reply> {
  return voice.ask?.(question) ? strands.replyTo(question.id) : { agreed: question.kind !== 'input' }
}
