import type { Hook } from '../../engine/hooks/hook'
import { thisProcess } from '../caller'
import type { HookConfig } from '../config/hook-table'
import type { Credentials } from '../credentials'
import { postPayload } from './post-payload'
import { runCommand } from './run-command'

export function createHook({ target, ...rest }: HookConfig, credentials: Credentials, caller = thisProcess()): Hook {
  if ('url' in target) return { ...rest, run: (delivery) => postPayload(target, delivery) }
  const command = { ...target, env: credentials.environmentFor(target.env) }
  return {
    ...rest,
    runsHere: true,
    key: JSON.stringify([target.command, target.env]),
    run: (delivery) => runCommand(command, delivery, caller),
  }
}
