import type { Conversation } from './conversation'
import { titleFrom } from './header'

/** The agent's title replaces one that came from the first prompt or from the agent, and never one that the person gave. */
export function takeTitle(conversation: Conversation, given: string): void {
  const { events, header } = conversation
  const sources = [events.find((event) => event.type === 'prompt'), events.findLast((event) => event.type === 'title')]
  const title = titleFrom(given)
  if (title && title !== header.title && sources.some((event) => event && titleFrom(event.text) === header.title))
    conversation.update({ title })
}
