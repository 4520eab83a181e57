import type { McpServer } from '@agentclientprotocol/sdk'
import { type Backend, BackendError, type BackendOptions, type Extras } from '../backends/backend'
import { openBackend } from '../backends/open-backend'
import type { Protocol } from '../backends/protocols'
import type { BackendSummary } from '../engine/api/contract'
import { commandName } from './command-name'
import type { Credentials, Environment } from './credentials'

export type Server = Extras & {
  url: string
  protocol?: Protocol
  headers: Record<string, string>
  model?: string
  /** On a team server, the header that tells this backend who is asking. */
  personHeader?: string
}

export type Program = {
  command: string
  cwd?: string
  env?: Environment
  inherited?: Environment
  isolatedFolder?: string
  mcpServers?: readonly McpServer[]
  /** Where the ids of its unused sessions are kept. */
  leftoversFile?: string
}

/** A backend from the command line or the configuration. One with a `problem` is listed, and says why it cannot be used. */
export type GivenBackend = { name?: string } & (Server | Program | { problem: string })

export function summaryOf(given: GivenBackend): BackendSummary {
  if ('url' in given) return { id: given.name ?? given.url, name: given.name, address: given.url }
  const name = given.name ?? commandName('command' in given ? given.command : '', 'agent')
  return { id: given.name ?? `acp:${name}`, name }
}

/** Call it once all credentials are known. */
export function withoutOthersCredentials(given: GivenBackend, credentials: Credentials): GivenBackend {
  return 'command' in given ? { ...given, env: credentials.environmentFor(given.env) } : given
}

/** Gives an ACP agent what the configuration has for it. Call it once all credentials are known. */
export function withConfig(
  given: GivenBackend,
  { credentials, mcpServers }: { credentials: Credentials; mcpServers: readonly McpServer[] },
): GivenBackend {
  return withoutOthersCredentials('command' in given ? { ...given, mcpServers } : given, credentials)
}

export async function openGiven(given: GivenBackend, options: Omit<BackendOptions, 'url'>): Promise<Backend> {
  if ('problem' in given) throw new BackendError('no_key', given.problem)
  if ('url' in given) return openBackend({ ...options, ...given }, given.protocol)
  const { createAcpAgent } = await import('./acp/acp-agent')
  return createAcpAgent({ ...given, cwd: given.cwd ?? '.' })
}
