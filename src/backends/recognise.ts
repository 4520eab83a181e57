import { BackendError } from './backend'
import { PROTOCOLS, type Protocol } from './protocols'

const AI_SDK_TYPE = /^(start|finish|abort|file|(text|reasoning|tool|source|data)-.+|\w+-step|message-metadata)$/

/** Which protocol a frame belongs to, where its shape tells. */
export function recognise(data: string): Protocol | undefined {
  let frame: Record<string, unknown>
  try {
    frame = Object(JSON.parse(data))
  } catch {
    return undefined
  }
  const { type } = frame
  if (typeof type !== 'string') return 'choices' in frame ? 'openai' : undefined
  if (/^[A-Z]+(_[A-Z]+)+$/.test(type)) return 'ag-ui'
  if (AI_SDK_TYPE.test(type) || 'errorText' in frame) return 'ai-sdk'
  return /^(team_info|agent_info|user_message|stream_started|agent_choice)$/.test(type) ? 'docker-agent' : undefined
}

export function wrongProtocol(url: string, expected: Protocol, found: Protocol): BackendError {
  return new BackendError(
    'wrong_protocol',
    `${url} speaks ${PROTOCOLS[found]}, not ${PROTOCOLS[expected]}. Choose that protocol in Connect, or use --protocol ${found}.`,
  )
}
