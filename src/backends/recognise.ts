import { BackendError, type WireFrame } from './backend'
import { jsonIn, recordOf } from './fields'
import { PROTOCOL_IDS, PROTOCOLS, type Protocol, REGISTRY } from './protocols'

export type Recognition = { protocol: Protocol; isSure: boolean }

/** The protocol that a frame belongs to, if its shape identifies one. */
export function recognise(frame: WireFrame): Recognition | undefined {
  const json = recordOf(jsonIn(frame.data))
  let guess: Recognition | undefined
  for (const protocol of PROTOCOL_IDS) {
    const verdict = REGISTRY[protocol].recognise(json, frame)
    if (verdict === true) return { protocol, isSure: true }
    if (verdict) guess ??= { protocol, isSure: false }
  }
  return guess
}

export function wrongProtocol(url: string, expected: Protocol, found: Protocol): BackendError {
  return new BackendError(
    'wrong_protocol',
    `${url} speaks ${PROTOCOLS[found]}, not ${PROTOCOLS[expected]}. Choose that protocol in Connect, or use --protocol ${found}.`,
  )
}
