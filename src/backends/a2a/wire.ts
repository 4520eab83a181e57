import type { Source } from '../../transcript/events'
import { recordOf, recordsIn, stringIn } from '../fields'

/* Reads versions 1.0 and 0.3 into one shape: https://a2a-protocol.org/latest/specification/ */

type Json = Record<string, unknown>

export type Parts = {
  text: string
  thought: string
  files: Source[]
  data: unknown[]
  /** ADK sends its calls and their results as data parts. */
  calls: unknown[]
  results: unknown[]
}

export type Payload = {
  kind: 'task' | 'message' | 'status' | 'artifact'
  body: Json
  taskId: string
  contextId: string
}

const KINDS = { task: 'task', message: 'message', statusUpdate: 'status', artifactUpdate: 'artifact' } as const

export function payloadIn(result: Json): Payload | undefined {
  const wrapper = (Object.keys(KINDS) as (keyof typeof KINDS)[]).find((key) => typeof result[key] === 'object')
  const body = wrapper ? recordOf(result[wrapper]) : result
  // `GetTask` gives a bare task, and version 0.3 gives each payload bare.
  const bare = body.artifact ? 'artifact' : body.parts ? 'message' : body.status && (body.taskId ? 'status' : 'task')
  const kind = wrapper ? KINDS[wrapper] : (bare as Payload['kind'] | undefined)
  return (
    kind && {
      kind,
      body,
      taskId: stringIn(kind === 'task' ? body.id : body.taskId),
      contextId: stringIn(body.contextId),
    }
  )
}

/** A task's state, such as `input-required`, normalised from either version's spelling. */
export function stateOf(status: unknown): string {
  return stringIn(recordOf(status).state).toLowerCase().replace('task_state_', '').replace('_', '-')
}

export function isFromUser({ role }: Json): boolean {
  return /user$/i.test(stringIn(role))
}

function fileIn(part: Json): Source | undefined {
  const { uri, bytes, name, mimeType } = recordOf(part.file)
  const mediaType = stringIn(part.mediaType, mimeType, 'application/octet-stream')
  const inline = stringIn(part.raw, bytes)
  const url = stringIn(part.url, uri, inline && `data:${mediaType};base64,${inline}`)
  return url ? { url, title: stringIn(part.filename, name), mediaType } : undefined
}

export function partsIn(holder: unknown): Parts {
  const parts: Parts = { text: '', thought: '', files: [], data: [], calls: [], results: [] }
  for (const part of recordsIn(recordOf(holder).parts)) {
    const { adk_type: type, adk_thought: isThought } = recordOf(part.metadata)
    const file = fileIn(part)
    if (typeof part.text === 'string') parts[isThought ? 'thought' : 'text'] += part.text
    else if (file) parts.files.push(file)
    else if (part.data !== undefined)
      parts[type === 'function_call' ? 'calls' : type === 'function_response' ? 'results' : 'data'].push(part.data)
  }
  return parts
}
