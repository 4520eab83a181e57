import { useEffect, useInsertionEffect, useState, useSyncExternalStore } from 'react'
import type { AgentChat } from './agent-chat'
import type { AgentChatOptions } from './options'
import { Session } from './session'
import { trackChat } from './tracked-chat'

/**
 * A chat with an agent, without any look. Unmounting the component ends its run.
 *
 * @example
 * const { exchanges, send } = useAgentChat({ url: '/api/chat' })
 */
export function useAgentChat<State = unknown>(options: AgentChatOptions<State>): AgentChat<State> {
  const [{ session, subscribe, snapshot }] = useState(() => {
    const created = new Session(options)
    return { session: created, ...trackChat(created) }
  })
  // This runs before every other kind of effect, so a child's effect that sends a prompt uses the latest options.
  useInsertionEffect(() => session.setOptions(options))
  useEffect(() => session.mount(), [session])
  return useSyncExternalStore(subscribe, snapshot, snapshot) as AgentChat<State>
}
