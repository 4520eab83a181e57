import { titleFrom } from '../storage/header'
import type { ConversationLog } from './conversation-log'

/** The agent's title replaces one that came from the first prompt or from the agent, and never one that the person gave. */
export function takeTitle(log: ConversationLog, given: string): void {
  const { events, header } = log
  const sources = [events.find((event) => event.type === 'prompt'), events.findLast((event) => event.type === 'title')]
  const title = titleFrom(given)
  if (title && title !== header.title && sources.some((event) => event && titleFrom(event.text) === header.title))
    log.update({ title })
}
