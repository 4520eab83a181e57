import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { filetypemime } from 'magic-bytes.js'
import { type DraftFile, randomKey } from '../../chat/drafts'
import { formatBytes, kindOf } from '../../transcript/attachments'
import { toBase64 } from '../../transcript/base64'
import { shrinkPicture } from './shrink-picture'

/** No backend accepts a larger file, so its content is never read. */
const READ_UP_TO = 16_000_000
const SIGNATURE_BYTES = 64
/** Logs and exports hold a stray NUL or control character now and then. Binary files and UTF-16 hold far more. */
const BYTES_PER_STRAY = 25

const ENCODINGS = {
  'windows-1252': 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  shift_jis: 'Japanese',
  'euc-jp': 'Japanese',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  'euc-kr': 'Korean',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-1257': 'Baltic',
  'windows-1258': 'Vietnamese',
  'windows-874': 'Thai',
  'koi8-r': 'Cyrillic',
  macintosh: 'Western European',
  'utf-16le': 'Unicode',
  'utf-16be': 'Unicode',
}

/** What a file says if it is in this encoding. */
export type Reading = { encoding: string; language: string; text: string }
/** A text that is not UTF-8 and has no byte-order mark. Only the person can say which reading is right. */
export type Ambiguous = { name: string; readings: Reading[] }
/** `note` tells the person that the file was changed or left out. */
export type Outcome = { file?: DraftFile; note?: string; ambiguous?: Ambiguous }

/** `strays` is how many control characters the text may hold. */
function textIn(bytes: Uint8Array, encoding: string, strays = 0): string | undefined {
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes)
    // oxlint-disable-next-line no-control-regex -- these are what tells a binary file from text
    return text.split(/[\0-\x06\x10-\x19]/, strays + 2).length > strays + 1 ? undefined : text
  } catch {
    return undefined
  }
}

/** A log that was cut in mid-character, or has a line from another program, is UTF-8 apart from a few bytes. */
function asDamagedUtf8(bytes: Uint8Array): Reading[] {
  const text = new TextDecoder().decode(bytes)
  const damaged = text.split('\ufffd').length - 1
  const intact = text.replace(/[^\x80-\ufffc]+/g, '').length
  return intact > damaged ? [{ encoding: 'utf-8', language: 'Unicode, with damaged characters replaced', text }] : []
}

function draftFile(name: string, mediaType: string, bytes: Uint8Array): DraftFile {
  return { id: randomKey(), name, mediaType, size: bytes.length, data: toBase64(bytes) }
}

export const textFile = (name: string, text: string): DraftFile =>
  draftFile(name, 'text/plain', new TextEncoder().encode(text))

const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer())

/**
 * A file's type comes from its bytes, because the browser's goes by the name. A picture of more than `room` bytes is shrunk.
 * Rejects for a folder, or a file that has gone.
 */
export async function readFile(file: File, room: number): Promise<Outcome> {
  const name = file.name || 'Pasted file'
  const start = await bytesOf(file.slice(0, SIGNATURE_BYTES))
  if (file.size === 0) return { note: `${name} is empty, so it was not attached.` }
  const types = filetypemime(start)
  const media = types.find((type) => kindOf(type) === 'image' || kindOf(type) === 'pdf')
  const shrunk = media && kindOf(media) === 'image' && file.size > room && (await shrinkPicture(file, room))
  if (shrunk) {
    const note = `${name} was shrunk from ${formatBytes(file.size)} to ${formatBytes(shrunk.size)}, so that this backend accepts it.`
    return { file: draftFile(name, shrunk.type, await bytesOf(shrunk)), note }
  }
  if (file.size > READ_UP_TO)
    return { file: { ...draftFile(name, media ?? 'text/plain', new Uint8Array()), size: file.size } }
  const bytes = await bytesOf(file)
  if (media) return { file: draftFile(name, media, bytes) }
  const text = textIn(bytes, getBOMEncoding(bytes) ?? 'utf-8', Math.floor(bytes.length / BYTES_PER_STRAY))
  if (text !== undefined) return { file: textFile(name, text) }
  const readings = Object.entries(ENCODINGS).flatMap(([encoding, language]) => {
    const reading = textIn(bytes, encoding)
    return reading === undefined ? [] : { encoding, language, text: reading }
  })
  // A short binary file can happen to be valid UTF-16, so that alone does not outweigh a known signature.
  const isBinary = readings.every(({ encoding }) => types.length > 0 && encoding.startsWith('utf-16'))
  if (isBinary) return { file: draftFile(name, 'application/octet-stream', bytes) }
  return { ambiguous: { name, readings: [...asDamagedUtf8(bytes), ...readings] } }
}
