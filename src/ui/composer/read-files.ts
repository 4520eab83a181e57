import type { DraftFile } from '../../chat/drafts'
import { randomKey } from '../../chat/drafts'
import { kindOf } from '../../transcript/attachments'

/** No backend accepts a larger file, so its content is never read. */
const READ_UP_TO = 16_000_000

/** Decodes the bytes if they are text. The browser's type is no guide: it goes by the name, and takes TypeScript for a video. */
function textIn(bytes: Uint8Array): string | undefined {
  const marked = { 'ff,fe': 'utf-16le', 'fe,ff': 'utf-16be' }[
    [...bytes.subarray(0, 2)].map((byte) => byte.toString(16)).join()
  ]
  const attempt = (encoding: string): string | undefined => {
    try {
      return new TextDecoder(encoding, { fatal: true }).decode(bytes)
    } catch {
      return undefined
    }
  }
  const text = attempt(marked ?? 'utf-8') ?? attempt('windows-1252')
  // oxlint-disable-next-line no-control-regex -- these are what no text holds
  return text === undefined || /[\0-\x06\x10-\x19]/.test(text) ? undefined : text
}

function base64Of(bytes: Uint8Array): string {
  let binary = ''
  for (let at = 0; at < bytes.length; at += 0x8000) binary += String.fromCharCode(...bytes.subarray(at, at + 0x8000))
  return btoa(binary)
}

/** Text in any usual encoding becomes UTF-8. Rejects for a folder, or a file that has gone. */
export async function readFile(file: File): Promise<DraftFile> {
  const { name, size, type } = file
  const about = { id: randomKey(), name: name || 'Pasted file', size }
  const isMedia = kindOf(type) === 'image' || kindOf(type) === 'pdf'
  if (size > READ_UP_TO) return { ...about, mediaType: isMedia ? type : 'text/plain', data: '' }
  const bytes = new Uint8Array(await file.arrayBuffer())
  const text = isMedia ? undefined : textIn(bytes)
  if (text === undefined)
    return { ...about, mediaType: isMedia ? type : 'application/octet-stream', data: base64Of(bytes) }
  const encoded = new TextEncoder().encode(text)
  return { ...about, size: encoded.length, mediaType: 'text/plain', data: base64Of(encoded) }
}
