import { a2a } from './a2a/protocol'
import { adk } from './adk/protocol'
import { agUi } from './ag-ui/protocol'
import { aiSdk } from './ai-sdk/protocol'
import { anthropic } from './anthropic/protocol'
import { dockerAgent } from './docker-agent/protocol'
import { langGraph } from './langgraph/protocol'
import { openAi } from './openai/protocol'
import { responses } from './responses/protocol'
import { sse } from './sse/protocol'

/** The protocols that an address can speak. Detection and recognition try them in this order. */
export const REGISTRY = {
  'docker-agent': dockerAgent,
  'ag-ui': agUi,
  'ai-sdk': aiSdk,
  openai: openAi,
  langgraph: langGraph,
  adk,
  a2a,
  responses,
  anthropic,
  sse,
}

export type Protocol = keyof typeof REGISTRY

export const PROTOCOL_IDS = Object.keys(REGISTRY) as Protocol[]

/** Each protocol's name. */
export const PROTOCOLS = Object.fromEntries(PROTOCOL_IDS.map((id) => [id, REGISTRY[id].name])) as Record<
  Protocol,
  string
>

export function isProtocol(id: unknown): id is Protocol {
  return typeof id === 'string' && Object.hasOwn(REGISTRY, id)
}

/** For any backend's `protocol`, also one that is reached without an address. */
export function protocolName(id: string): string {
  return isProtocol(id) ? PROTOCOLS[id] : id.toUpperCase()
}

/** Whether a backend of this protocol stores its own copy of each conversation. ACP agents do. */
export function keepsHistory(id: string): boolean {
  return isProtocol(id) ? REGISTRY[id].keepsHistory === true : id === 'acp'
}
