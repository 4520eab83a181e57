import type { AgentEvent } from '../transcript/events'
import type { WireFrame } from './backend'
import type { Closing, DecoderOptions, StreamDecoder } from './decoder'
import type { Reader } from './protocol-module'
import { PROTOCOL_IDS, type Protocol, REGISTRY } from './protocols'
import { recognise } from './recognise'
import { isPlainContent } from './sse/meaning'

export type Readers = Record<Protocol, Reader>

/** Up to this many frames are buffered until a frame identifies the protocol. */
const MOST_HELD = 100

export async function loadReaders(): Promise<Readers> {
  const loaded = await Promise.all(PROTOCOL_IDS.map(async (id) => [id, await REGISTRY[id].loadReader()]))
  return Object.fromEntries(loaded) as Readers
}

/** Reads a stream of any protocol. The first identifying frame chooses the decoder, which also gets earlier frames. */
export class AnyDecoder implements StreamDecoder {
  readonly readsBlank = true
  protocol?: Protocol
  private decoder?: StreamDecoder
  private guess?: Protocol
  private held: WireFrame[] = []
  private readonly create: (protocol: Protocol) => StreamDecoder

  /** `create` may throw, to refuse a protocol. */
  constructor(create: (protocol: Protocol) => StreamDecoder) {
    this.create = create
  }

  get over(): boolean | undefined {
    return this.decoder?.over
  }

  /** Whether any frame has looked like a protocol's. */
  get hasClue(): boolean {
    return (this.protocol ?? this.guess) !== undefined
  }

  acceptsLateFrame(data: string): boolean {
    return this.decoder?.acceptsLateFrame?.(data) ?? false
  }

  choose(protocol: Protocol, at?: number): AgentEvent[] {
    const decoder = this.create(protocol)
    // A greeting such as "connected" can come before a protocol's first frame, and has then been taken for text.
    const taken = this.decoder?.undoOutput?.() ?? []
    this.decoder = decoder
    this.protocol = protocol
    const replayed = this.held.splice(0).flatMap((frame) => {
      try {
        return this.decode(frame, at)
      } catch {
        // This frame did not identify the protocol, so it may not be valid in that protocol.
        return []
      }
    })
    return [...taken, ...replayed]
  }

  private decode(frame: WireFrame, at?: number): AgentEvent[] {
    return this.decoder && (this.decoder.readsBlank || frame.data.trim()) ? this.decoder.push(frame, at) : []
  }

  push(frame: WireFrame, at?: number): AgentEvent[] {
    if (this.protocol && this.protocol !== 'sse') return this.decode(frame, at)
    const found = recognise(frame)
    if (found?.isSure) return [...this.choose(found.protocol, at), ...this.decode(frame, at)]
    if (this.protocol) return this.decode(frame, at)
    if (isPlainContent(frame)) return [...this.choose('sse', at), ...this.decode(frame, at)]
    this.guess ??= found?.protocol
    if (this.held.length < MOST_HELD) this.held.push(frame)
    return []
  }

  end(at?: number, closing?: Closing): AgentEvent[] {
    // If unrecognised frames follow a generic opening frame, the stream is a custom endpoint's.
    const isOwn = this.held.some(
      (frame) => /^\s*\{.*\}\s*$/s.test(frame.data) && !recognise(frame) && !/"(error|ping)"/.test(frame.data),
    )
    const chosen = this.decoder ? [] : this.choose((!isOwn && this.guess) || 'sse', at)
    return [...chosen, ...(this.decoder?.end(at, closing) ?? [])]
  }
}

export function createAnyDecoder(readers: Readers, options: DecoderOptions): AnyDecoder {
  return new AnyDecoder((protocol) => readers[protocol].createDecoder(options))
}
