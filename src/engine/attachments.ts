import type { Entry } from '../backends/backend'
import type { Attachment } from '../transcript/events'
import type { Upload } from './contract'
import type { Conversation } from './conversation'
import { isEntry, type LogRecord } from './log'
import { Refusal } from './refusal'

/** How every `file` line starts, so that one can be found without parsing the rest. */
const PREFIX = '{"type":"file","id":'

export function described({ name, mediaType, data }: Upload): Omit<Attachment, 'id'> {
  return { name, mediaType, size: Math.floor((data.replace(/=+$/, '').length * 3) / 4) }
}

/** The conversation must be claimed. */
export function storeFiles(
  conversation: Conversation,
  uploads: readonly Upload[] = [],
  newId: () => string,
): Attachment[] | undefined {
  if (uploads.length === 0) return undefined
  return uploads.map((upload) => {
    const id = newId()
    conversation.record({ type: 'file', id, data: upload.data })
    return { id, ...described(upload) }
  })
}

export async function readFile(conversation: Conversation, id: string): Promise<string> {
  const [record] = await conversation.stored(PREFIX + JSON.stringify(id))
  if (record?.type === 'file') return record.data
  throw new Refusal(404, 'not_found', "This attachment is not in the conversation's log.")
}

/** The log as an adapter needs it, with each prompt's files whole. */
export function withFiles(records: readonly LogRecord[]): Entry[] {
  const data = new Map(records.flatMap((it) => (it.type === 'file' ? [[it.id, it.data] as const] : [])))
  return records
    .filter(isEntry)
    .map((it) =>
      it.type === 'prompt' && it.files
        ? { ...it, files: it.files.map((file) => ({ ...file, data: data.get(file.id) })) }
        : it,
    )
}
