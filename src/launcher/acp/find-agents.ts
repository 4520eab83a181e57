import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import type { Environment } from '../credentials'

/** The agents that `npm run test:agents` runs, each with the words that make it speak ACP. */
const AGENTS = [
  { title: 'Claude', program: 'claude-agent-acp', args: '' },
  { title: 'Codex', program: 'codex-acp', args: '' },
  { title: 'Gemini CLI', program: 'gemini', args: ' --acp' },
  { title: 'Kimi Code', program: 'kimi', args: ' acp' },
  { title: 'opencode', program: 'opencode', args: ' acp' },
  { title: 'Qwen Code', program: 'qwen', args: ' --acp' },
]
const IS_WINDOWS = process.platform === 'win32'
const ENDINGS = IS_WINDOWS ? ['.exe', '.cmd'] : ['']

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

const quoted = (path: string): string => (IS_WINDOWS ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`)

/** It only looks, and starts nothing. A relative folder on `PATH` is skipped, since a project could fill it. */
export function findAgents(env: Environment): { title: string; program: string; command: string }[] {
  const folders = (env.UPSHOT_AGENT_PATH ?? env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
  return AGENTS.flatMap(({ title, program, args }) => {
    const path = folders.flatMap((folder) => ENDINGS.map((ending) => join(folder, program + ending))).find(isProgram)
    return path ? { title, program, command: quoted(path) + args } : []
  })
}
