import type { PastExchange } from '../../backends/backend'
import { isPicture } from '../../transcript/attachments'
import { fromBase64, toBase64 } from '../../transcript/base64'
import type { Attachment } from '../../transcript/events'
import { ApiError } from '../api/api-error'
import type { Upload } from '../api/contract'
import { blobPath } from '../storage/paths'
import type { ConversationLog } from './conversation-log'

export function describeUpload({ name, mediaType, data }: Upload): Omit<Attachment, 'id'> {
  return { name, mediaType, size: Math.floor((data.replace(/=+$/, '').length * 3) / 4) }
}

/** Names the uploads at once, and stores them only when `save` is called, since their prompt may be refused. */
export function prepareUploads(
  log: ConversationLog,
  uploads: readonly Upload[] = [],
  newId: () => string,
): { files?: Attachment[]; save: () => void } {
  const files = uploads.map((upload) => ({ id: newId(), ...describeUpload(upload) }))
  return {
    files: files.length > 0 ? files : undefined,
    save: () =>
      files.forEach(({ id }, at) => log.files.write(blobPath(log.header.id, id), fromBase64(uploads[at]?.data ?? ''))),
  }
}

/** In base64. Nothing if the blob is not there, as after the import of a lone log. */
export async function findBlob({ files, header }: ConversationLog, id: string): Promise<string | undefined> {
  const bytes = await files.read(blobPath(header.id, id))
  return bytes && toBase64(bytes)
}

export async function readBlob(log: ConversationLog, id: string): Promise<string> {
  const data = await findBlob(log, id)
  if (data === undefined) throw new ApiError(404, 'not_found', 'This file is not stored with the conversation.')
  return data
}

export async function withData(log: ConversationLog, files?: readonly Attachment[]): Promise<Attachment[] | undefined> {
  return files && Promise.all(files.map(async (file) => ({ ...file, data: await findBlob(log, file.id) })))
}

export function pictureIdsIn({ events }: ConversationLog): string[] {
  const files = events.flatMap((event) => (event.type === 'prompt' && event.files) || [])
  return files.filter(isPicture).map(({ id }) => id)
}

/** The model is told of each picture that is left out, since the words around it may refer to it. */
export function withoutLeftOutFiles({ header }: ConversationLog, exchange: PastExchange): PastExchange {
  const { text, files = [] } = exchange.prompt
  const leftOut = files.filter(({ id }) => header.leftOutFiles?.includes(id))
  if (leftOut.length === 0) return exchange
  const notes = leftOut.map(({ name }) => `[The picture ${JSON.stringify(name)} is left out.]`)
  return {
    ...exchange,
    prompt: { text: [text, ...notes].join('\n\n'), files: files.filter((it) => !leftOut.includes(it)) },
  }
}
