import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const DEFINITIONS = join(import.meta.dirname, 'definitions')

/** Each `NAME.agent.mjs` is one agent, so adding one changes no other file. */
export function loadAgents() {
  const names = readdirSync(DEFINITIONS).flatMap((file) => /^(.+)\.agent\.mjs$/.exec(file)?.[1] ?? [])
  return Promise.all(
    names.sort().map(async (name) => ({ name, ...(await import(`./definitions/${name}.agent.mjs`)).agent })),
  )
}

/** The text of a file that several servers share. */
export const sourceOf = (name) => readFileSync(join(DEFINITIONS, name), 'utf8')
