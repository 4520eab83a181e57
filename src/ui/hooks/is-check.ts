import type { HookReport } from '../../transcript/events'

/** A Stop hook that is running or has passed. Any other outcome is a notice, and other hooks are silent when they work. */
export function isCheck({ event, status }: HookReport): boolean {
  return event === 'Stop' && (status === 'running' || status === 'passed')
}
