import { accessSync, constants, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'

const FILE = process.platform === 'win32' ? 'docker-agent.exe' : 'docker-agent'

// The plugin is run by its own path, since `docker` would look for it under the rig's scratch HOME.
const pluginFolders = (env) => [
  join(env.DOCKER_CONFIG || join(homedir(), '.docker'), 'cli-plugins'),
  '/usr/local/lib/docker/cli-plugins',
  '/usr/local/libexec/docker/cli-plugins',
  '/usr/lib/docker/cli-plugins',
  '/usr/libexec/docker/cli-plugins',
  '/Applications/Docker.app/Contents/Resources/cli-plugins',
]

function isProgram(path) {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/** The binary in DOCKER_AGENT, else `docker-agent` on PATH, else the one behind `docker agent`. */
export function findDockerAgent(env = process.env) {
  const onPath = (env.PATH ?? '').split(delimiter).filter(Boolean)
  const within = (folders, file) => folders.map((folder) => resolve(folder, file)).find(isProgram)
  if (env.DOCKER_AGENT) {
    const named = within(['.', ...onPath], env.DOCKER_AGENT)
    if (!named) throw new Error(`DOCKER_AGENT is ${env.DOCKER_AGENT}, which is not a program that can be run.`)
    return named
  }
  const found = within([...onPath, ...pluginFolders(env)], FILE)
  if (found) return found
  throw new Error(
    'docker-agent was not found. Put it on PATH, install the `docker agent` plugin, or set DOCKER_AGENT to its binary.',
  )
}
