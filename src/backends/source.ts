import type { EventBody, Source } from '../transcript/events'

/** Servers often give no title. The fallback is the name or media type for a file, and the address for a page. */
export function sourceEvent({ title, url = '', mediaType }: Source): EventBody {
  const isInline = url.startsWith('data:')
  const name = mediaType !== undefined && !isInline && URL.canParse(url) && new URL(url).pathname.split('/').at(-1)
  const fallback = name || (isInline ? mediaType : url) || 'Untitled'
  return { type: 'source', title: title || fallback, url: url || undefined, mediaType }
}
