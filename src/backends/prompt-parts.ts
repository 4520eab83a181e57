import { kindOf } from '../transcript/attachments'
import { fromBase64 } from '../transcript/base64'
import type { Attachment } from '../transcript/events'

export type Media = { kind: 'image' | 'pdf'; name: string; mediaType: string; data: string; url: string }

function asText({ name, data = '' }: Attachment): string {
  const text = new TextDecoder().decode(fromBase64(data))
  return `<file name=${JSON.stringify(name)}>\n${text.replace(/\n$/, '')}\n</file>`
}

/** Text files are inlined into the prompt's text, because every server and model accepts text. */
export function partsOf({ text, files = [] }: { text: string; files?: readonly Attachment[] }): {
  words: string
  media: Media[]
} {
  const words = [text, ...files.filter(({ mediaType }) => kindOf(mediaType) === 'text').map(asText)].join('\n\n')
  const media = files.flatMap(({ name, mediaType, data }): Media[] => {
    const kind = kindOf(mediaType)
    return data && (kind === 'image' || kind === 'pdf')
      ? [{ kind, name, mediaType, data, url: `data:${mediaType};base64,${data}` }]
      : []
  })
  return { words, media }
}
