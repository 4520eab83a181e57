import MarkdownIt from 'markdown-it'
import { codeLinesOf } from './code-lines'

/** Reads Markdown as most viewers do, HTML included. */
const viewer = new MarkdownIt({ html: true })
viewer.validateLink = () => true

const IMAGE_OR_TAG = /\\.|!(?=\[)|<(?=[a-z/!?])(?!https?:[^\s<>]*>)/gi
const CODE_SPAN_TOO = new RegExp(`(?<!\`)(\`+)(?!\`).*?(?<!\`)\\1(?!\`)|${IMAGE_OR_TAG.source}`, 'gi')

const disarm = (found: string): string => (found === '!' ? 'Image: ' : found === '<' ? '\\<' : found)

function canLoad(markdown: string): boolean {
  const tokens = viewer.parse(markdown, {}).flatMap((token) => [token, ...(token.children ?? [])])
  return tokens.some(({ type }) => type === 'image' || type.startsWith('html_'))
}

/** A viewer would fetch an image from an address that the model chose. So images become links, and HTML becomes text. */
export function neutraliseMarkdown(markdown: string): string {
  if (!canLoad(markdown)) return markdown
  const isCode = codeLinesOf(viewer.parse(markdown, {}))
  const lines = markdown.split('\n').map((line, at) => (isCode.has(at) ? line : line.replace(CODE_SPAN_TOO, disarm)))
  const careful = lines.join('\n')
  // A code span over several lines can hide an image from the pass above. In that case code is escaped too.
  return canLoad(careful) ? markdown.replace(IMAGE_OR_TAG, disarm) : careful
}
