import { resolve } from 'node:path'
import type { ConversationSummary } from '../../engine/api/contract'
import type { Engine, Guest } from '../../engine/engine'
import { chooseBackend, parseMockProtocol } from '../choose-backend'
import { type Config, loadConfig } from '../config/load-config'
import { createDisk } from '../disk'
import { type GivenBackend, summaryOf, withConfig } from '../given-backend'
import { createHook } from '../hooks/create-hook'
import { knownBackend, scriptedAgent } from '../start-engine'
import { UsageError } from '../terminal'
import { type HostTracing, startTracing } from '../tracing/start-tracing'
import type { RunRequest } from './messages'

export type RunHost = { engine: Engine; dataDir: string; configPath?: string }

async function backendIdOf({ engine }: RunHost, id: string): Promise<string> {
  const response = await engine.fetch(new Request('http://engine/api/v1/conversations'))
  const found = ((await response.json()) as ConversationSummary[]).find((it) => it.id === id && !it.deleted)
  if (!found) throw new UsageError(`there is no conversation ${id} in this data folder.`)
  return found.backend
}

/** Undefined means the scripted agent. A conversation that is continued stays with its backend. */
async function backendFor(
  host: RunHost,
  { words, flags }: RunRequest,
  config: Config,
): Promise<GivenBackend | undefined> {
  if (flags.conversation === undefined)
    return chooseBackend(words, flags, config) ?? (flags.protocol ? undefined : config.backends[0])
  const own = await backendIdOf(host, flags.conversation)
  const isNamed = words.length > 0 || flags.acp !== undefined
  const isKnown = /^https?:/.test(own) || config.backends.some(({ name }) => name === own)
  const given = chooseBackend(!isNamed && isKnown ? [own] : words, flags, config)
  if ((given ? summaryOf(given).id : 'mock') === own) return given
  throw new UsageError(`this conversation is with ${own}. Name that backend as you did when you began it.`)
}

/** Reads the run's command line and configuration as the process that it was typed into would. */
export async function guestFor(
  host: RunHost,
  request: RunRequest,
  warn: (text: string) => void,
): Promise<Guest & { tracing?: HostTracing }> {
  const { flags, cwd, env, usualConfig } = request
  const config = await loadConfig(flags.config && resolve(cwd, flags.config), env, usualConfig)
  config.warnings.forEach(warn)
  const given = await backendFor(host, request, config)
  if (!given) warn('no backend is named, so the scripted agent answers.')
  const { credentials } = config
  const own = given && 'command' in given ? { ...given, cwd: given.cwd ?? cwd, inherited: env } : given
  const tracing = await startTracing(env, warn)
  return {
    backend: own ? knownBackend(withConfig(own, config), tracing) : scriptedAgent(parseMockProtocol(flags.protocol)),
    hooks: config.hooks.map((hook) => createHook(hook, credentials, { cwd, env })),
    rules: config.rules,
    disk: createDisk(host.dataDir, [config.path, host.configPath ?? config.path]),
    credentials: credentials.values,
    tracing,
    cwd,
  }
}
