import { storeFiles } from './attachments'
import type { NewPrompt } from './contract'
import type { Conversation } from './conversation'
import type { Queued } from './log'
import { Refusal } from './refusal'

/* A conversation's queue lives in its header. These change it, and `Runs` sends from it. */

const queueOf = ({ header }: Conversation): Queued[] => header.queue ?? []

function setQueue(conversation: Conversation, queue: Queued[]): void {
  conversation.update({ queue, ...(queue.length === 0 && { paused: false }) })
}

export function findQueued(conversation: Conversation, key: string): Queued {
  const item = queueOf(conversation).find((it) => it.key === key)
  if (item) return item
  throw new Refusal(409, 'not_queued', 'This message is no longer in the queue.')
}

export function enqueue(conversation: Conversation, prompt: NewPrompt, newId: () => string): Promise<void> {
  const { text, settings, key = newId() } = prompt
  return conversation.edit(() => {
    const queue = queueOf(conversation)
    if (conversation.hasPrompt(key) || queue.some((it) => it.key === key)) return
    const item = { key, text, settings, files: storeFiles(conversation, prompt.files, newId) }
    conversation.update({ queue: [...queue, item], ...(queue.length === 0 && { paused: false }) })
  })
}

/** `position` counts from 0. */
export function changeQueued(
  conversation: Conversation,
  key: string,
  change: { text?: string; position?: number },
): Promise<void> {
  return conversation.edit(() => {
    const [queue, item] = [queueOf(conversation), findQueued(conversation, key)]
    const { text = item.text, position = queue.indexOf(item) } = change
    setQueue(conversation, queue.filter((it) => it !== item).toSpliced(position, 0, { ...item, text }))
  })
}

/** Without a key it empties the queue. */
export function dequeue(conversation: Conversation, key?: string): Promise<void> {
  return conversation.edit(() => {
    const item = key === undefined ? undefined : findQueued(conversation, key)
    setQueue(
      conversation,
      queueOf(conversation).filter((it) => item && it !== item),
    )
  })
}
