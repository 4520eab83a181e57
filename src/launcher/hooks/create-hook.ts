import type { Hook } from '../../engine/hooks/hook'
import type { HookConfig } from '../config/hook-table'
import { postPayload } from './post-payload'
import { runCommand } from './run-command'

export function createHook({ event, name, matcher, maxBlocks, target }: HookConfig): Hook {
  const run: Hook['run'] = (payload, deliveryId, signal) =>
    'url' in target ? postPayload(target, payload, deliveryId, signal) : runCommand(target, payload, signal)
  return { event, name, key: 'url' in target ? undefined : target.command, matcher, maxBlocks, run }
}
