import type { Environment } from './credentials'

/** The folder and environment that a command was typed in. `upshot run` hands its own to the launcher. */
export type Caller = { cwd: string; env: Environment }

export function thisProcess(): Caller {
  return { cwd: process.cwd(), env: process.env }
}
