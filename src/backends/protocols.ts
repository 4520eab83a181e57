/** The protocols that an address can speak, each with its name. */
export const PROTOCOLS = {
  'docker-agent': 'docker-agent',
  'ag-ui': 'AG-UI',
  'ai-sdk': 'AI SDK',
  openai: 'OpenAI-compatible',
} as const

export type Protocol = keyof typeof PROTOCOLS

export const PROTOCOL_IDS = Object.keys(PROTOCOLS) as Protocol[]

export function isProtocol(id: unknown): id is Protocol {
  return typeof id === 'string' && Object.hasOwn(PROTOCOLS, id)
}

/** For any backend's `protocol`, also one that is reached without an address. */
export function protocolName(id: string): string {
  return isProtocol(id) ? PROTOCOLS[id] : id.toUpperCase()
}
