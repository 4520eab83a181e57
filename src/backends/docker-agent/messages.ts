import type { RunInput } from '../backend'
import { partsOf } from '../prompt-parts'

/** If a message has parts, the model sees only those, so they repeat the prompt. History is matched by `content`. */
export function messageOf(input: Pick<RunInput, 'text' | 'files'>): object {
  const message = { role: 'user', content: input.text }
  if (!input.files?.length) return message
  const { words, media } = partsOf(input)
  const parts = media.map(({ kind, url, name, mediaType, data }) =>
    kind === 'image'
      ? { type: 'image_url', image_url: { url } }
      : { type: 'document', document: { name, mime_type: mediaType, source: { inline_data: data } } },
  )
  return { ...message, multi_content: [{ type: 'text', text: words }, ...parts] }
}
