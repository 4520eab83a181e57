import type { Backend } from '../backends/backend'
import type { Conversation } from './conversation'
import { Refusal } from './refusal'

/** Lists the message until the run shows that it has taken it. The run holds the conversation's claim. */
export async function steer(conversation: Conversation, backend: Backend, text: string): Promise<void> {
  if (!backend.steer) throw new Refusal(409, 'cannot_steer', 'This backend cannot be steered. Queue the message.')
  conversation.update({ steering: [...(conversation.header.steering ?? []), text] })
  await backend.steer(conversation.header.sessionId, text).catch((error: unknown) => {
    steerTaken(conversation, text)
    throw error
  })
}

export function steerTaken(conversation: Conversation, text: string): void {
  const { steering = [] } = conversation.header
  const index = steering.findIndex((it) => it.trim() === text.trim())
  if (index >= 0) conversation.update({ steering: steering.toSpliced(index, 1) })
}

/** docker-agent drops such a message if it is stopped during a call, and otherwise keeps it. So the person decides. */
export function returnSteers(conversation: Conversation, at: number): void {
  const { steering = [], queue = [] } = conversation.header
  if (steering.length === 0) return
  const returned = steering.map((text, index) => ({ key: `steer-${at}-${index}`, text }))
  conversation.update({ steering: [], queue: [...returned, ...queue], paused: true })
  const text =
    'The run ended before the agent took your message, so it is back in the queue. The server may still pass its own copy on with the next prompt.'
  conversation.record({ at, type: 'notice', level: 'warning', text })
}
