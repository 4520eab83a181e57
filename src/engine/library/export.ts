import type { Entry } from '../../backends/backend'
import { findBlob } from '../conversation/attachments'
import type { ConversationLog } from '../conversation/conversation-log'
import { readEntries } from '../conversation/entries'
import { readHistoryRecords } from '../conversation/stored-history'
import { withPlainPlaceholders } from '../redaction/secrets'
import { type LogRecord, toLines } from '../storage/log-format'
import { portableHeader } from './portable-header'

const PIECE_LENGTH = 2 ** 18

/** An export is one file, so a prompt's attachments come just before it, and a result has its pictures in it. */
async function withBlobs(log: ConversationLog, entry: Entry): Promise<LogRecord[]> {
  if (entry.type === 'result' && entry.images) {
    const images = entry.images.map(async ({ mediaType, data, id }) => ({
      mediaType,
      data: id ? ((await findBlob(log, id)) ?? '') : data,
    }))
    return [{ ...entry, images: await Promise.all(images) }]
  }
  const files: LogRecord[] = []
  for (const { id } of (entry.type === 'prompt' && entry.files) || []) {
    const data = await findBlob(log, id)
    if (data !== undefined) files.push({ type: 'file', id, data })
  }
  return [...files, entry]
}

/** The text of a conversation's export, in pieces. */
export async function* exportLog(log: ConversationLog): AsyncGenerator<string, void> {
  const history = await readHistoryRecords(log)
  let piece = toLines([portableHeader(log.header)])
  for await (const batch of readEntries(log)) {
    for (const { entry } of batch) {
      piece += toLines(entry.type === 'prompt' || entry.type === 'result' ? await withBlobs(log, entry) : [entry])
      if (piece.length < PIECE_LENGTH) continue
      yield piece
      piece = ''
    }
  }
  yield piece + toLines(history.map(withPlainPlaceholders))
}
