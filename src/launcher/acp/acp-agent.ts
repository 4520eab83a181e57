import { stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { type AcpOptions, createAcpBackend } from '../../backends/acp/adapter'
import { type Backend, BackendError } from '../../backends/backend'
import { commandName } from '../command-name'
import { withheldIn } from '../credentials'
import { atHome } from '../workspace/folders'
import { leftoversIn } from './leftovers'
import { namingWithheld } from './name-withheld'
import { type AgentCommand, spawnAgent } from './spawn-agent'

type Options = AgentCommand & Pick<AcpOptions, 'mcpServers' | 'idleMs'> & { leftoversFile?: string }

/** Starts nothing until it is first used, and starts the agent again after a crash. */
export function createAcpAgent(options: Options): Backend {
  const { command, cwd: given, env, inherited, isolatedFolder, mcpServers, idleMs, leftoversFile } = options
  const cwd = resolve(atHome(given))
  async function findFolder(path: string): Promise<string> {
    const folder = resolve(cwd, atHome(path))
    if ((await stat(folder).catch(() => undefined))?.isDirectory()) return folder
    throw new BackendError('no_folder', `There is no folder ${folder} for the agent to work in.`)
  }
  const backend = createAcpBackend({
    name: commandName(command, 'agent'),
    cwd: isolatedFolder ?? cwd,
    findFolder: isolatedFolder === undefined ? findFolder : async () => isolatedFolder,
    start: async () => spawnAgent({ command, cwd: await findFolder('.'), env, inherited }),
    now: Date.now,
    mcpServers,
    idleMs,
    leftovers: leftoversFile === undefined ? undefined : leftoversIn(leftoversFile),
  })
  return namingWithheld({ ...backend, runsHere: isolatedFolder === undefined }, withheldIn(env))
}
