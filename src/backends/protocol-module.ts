import type { AgentEvent } from '../transcript/events'
import type { Backend, BackendOptions, WireFrame } from './backend'
import type { DecoderOptions, StreamDecoder } from './decoder'

/** The server whose protocol is being detected. Only GET is offered, so that detection cannot start a run. */
export type Site = {
  options: BackendOptions
  /** The JSON object or array at this address. Undefined if there is none. */
  json: (url: string) => Promise<unknown>
  /** The server's OpenAPI description, or an empty object. */
  openApi(): Promise<Record<string, unknown>>
}

/** Detection takes the first sure match, then a likely one, then any route that takes posts, and last an unlikely one. */
export type Match = { url: string; confidence: 'sure' | 'likely' | 'unlikely' }

export type StoredSession = { events: AgentEvent[]; sessionId: string; cwd?: string }

export type Reader = {
  createDecoder(options: DecoderOptions): StreamDecoder
  /** Undefined unless this JSON is one of the protocol's stored sessions. */
  readSession?(json: unknown): StoredSession | undefined
}

/** What a protocol's folder gives the registry. It is always loaded, so large code belongs behind the two loaders. */
export type ProtocolModule = {
  name: string
  /** The server stores each conversation, so a request carries only the new prompt. */
  keepsHistory?: true
  /** Matches the addresses whose path alone identifies this protocol. */
  address?: RegExp
  detect?(site: Site): Promise<Match | undefined>
  /** `maybe` is for a frame that other streams can hold too. `json` is the frame's data, or an empty object. */
  recognise(json: Record<string, unknown>, frame: WireFrame): boolean | 'maybe'
  loadAdapter(): Promise<(options: BackendOptions) => Backend>
  loadReader(): Promise<Reader>
}
