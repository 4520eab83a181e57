import type { Picture } from '../../transcript/events'
import type { Block, CallContent } from './wire'

export function plainText({ type, text, mimeType, uri, resource }: Block): string {
  return text ?? resource?.text ?? resource?.uri ?? uri ?? `(${mimeType ?? type} content, which Upshot cannot show)`
}

function fenced(code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${code}\n${fence}`
}

function link(name: string, uri: string): string {
  return `[${name.replace(/[\\[\]]/g, '\\$&')}](<${uri.replace(/[<>\s]/g, encodeURIComponent)}>)`
}

export function markdownOf(block: Block): string {
  const { text, uri, name, resource } = block
  if (typeof text === 'string') return text
  if (resource)
    return `\n\n${link(resource.uri, resource.uri)}\n\n${resource.text ? `${fenced(resource.text)}\n\n` : ''}`
  return uri ? link(name ?? uri, uri) : `\n\n${plainText(block)}\n\n`
}

export function textIn(content: readonly CallContent[] | null | undefined): string {
  return (content ?? [])
    .flatMap((item) => (item.content && !pictureOf(item.content) ? plainText(item.content) : []))
    .join('\n')
}

function pictureOf({ type, mimeType, data }: Block): Picture | undefined {
  return type === 'image' && mimeType && data ? { mediaType: mimeType, data } : undefined
}

export function imagesIn(content: readonly CallContent[] | null | undefined): Picture[] {
  return (content ?? []).flatMap((item) => (item.content && pictureOf(item.content)) ?? [])
}

/** Agents fence an output for clients that draw it as Markdown. A fence that `raw` has too is part of the output. */
export function unfenced(text: string, raw: string): string {
  const inner = /^(`{3,})[\w-]*\n([^]*?)\n?\1\s*$/.exec(text)
  const [, fence = '', body = ''] = inner ?? []
  return inner && !raw.startsWith(fence) && !body.includes(`\n${fence}\n`) ? body : text
}
