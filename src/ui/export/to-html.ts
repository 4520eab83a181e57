import MarkdownIt, { type Token } from 'markdown-it'
import { linkTarget, undisclosedHost } from '../markdown/destination'
import { directionOfText } from '../markdown/direction'
import { definitionIn, TASK } from '../markdown/parse/drafts'
import { parser } from '../markdown/parse/parser'
import { typeset } from '../markdown/typeset'
import { isUnusedDefinition } from '../markdown/unused-definition'
import type { Block } from './document'
import STYLE from './page.css?raw'

/** The exported page loads nothing. The policy is a second line of defence. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"

const { renderer, utils } = new MarkdownIt()
const text = (value: string): string => utils.escapeHtml(value)
const anchor = (url: URL): string => `<a href="${text(url.href)}" target="_blank" rel="noopener noreferrer">`

renderer.rules.link_open = (tokens, at) => {
  const url = linkTarget(String(tokens[at]?.attrGet('href')))
  return url ? anchor(url) : ''
}
renderer.rules.link_close = (tokens, at) => {
  let start = at
  while (start > 0 && tokens[start]?.type !== 'link_open') start--
  const url = linkTarget(String(tokens[start]?.attrGet('href')))
  const label = tokens.slice(start, at).map(({ content }) => content)
  const place = url && undisclosedHost(url, label.join(''))
  return url ? `${place ? ` <small>(${text(place)})</small>` : ''}</a>` : ''
}

/** Browsers draw MathML with their own fonts, so the page still loads nothing. */
const mathMl = (tex: string, isDisplay: boolean): string | undefined => typeset(tex, isDisplay, 'mathml')

const checkBox = (isChecked: boolean): string => `<input type="checkbox" disabled${isChecked ? ' checked' : ''}> `
const drawCode = renderer.rules.fence

renderer.rules.maths = (tokens, at) => {
  const { content, info, markup } = tokens[at] as Token
  return mathMl(content, info === 'display') ?? text(markup)
}
renderer.rules.fence = (tokens, at, ...rest) => {
  const { content, info } = tokens[at] as Token
  return (info.trim() === 'math' ? mathMl(content, true) : undefined) ?? drawCode?.(tokens, at, ...rest) ?? ''
}
renderer.rules.list_item_open = (tokens, at) => {
  const first = tokens[at + 2]?.children?.[0]
  const task = first?.type === 'text' ? TASK.exec(tokens[at + 2]?.content ?? '') : null
  if (!first || !task) return '<li>'
  first.content = first.content.slice(task[0].length)
  return `<li class="task">${checkBox(task[1] !== ' ')}`
}
renderer.rules.note_mark = renderer.rules.note_label = (tokens, at) => `<sup>${text(tokens[at]?.content ?? '')}</sup>`
renderer.rules.softbreak = () => '<br>\n'
renderer.rules.image = (tokens, at) => {
  const url = linkTarget(String(tokens[at]?.attrGet('src')))
  const label = `Image: ${text(tokens[at]?.content || 'no description')}`
  return url ? `${anchor(url)}${label} <small>(${text(url.host)})</small></a>` : label
}

const HAS_DIRECTION = /^(?:paragraph|heading|blockquote|bullet_list|ordered_list|table)_open$/

/** Each block runs in the direction of its own first words, as it does on screen. */
function setDirections(tokens: readonly Token[]): void {
  let opening = ''
  for (const token of tokens.toReversed()) {
    if (token.type === 'inline') opening = token.content
    if (!HAS_DIRECTION.test(token.type)) continue
    const direction = directionOfText(opening) ?? (token.level === 0 && 'auto')
    if (direction) token.attrSet('dir', direction)
  }
}

function drawMarkdown(markdown: string): string {
  const lines = markdown.split(/\r\n?|\n/)
  const tokens = parser.parse(markdown, {}).flatMap((token) => {
    if (token.type !== 'reference_definition') return token
    const source = definitionIn(lines.slice(...(token.map ?? [0, 0])))
    return isUnusedDefinition(source, markdown) ? parser.parse(`\\${source}`, {}) : []
  })
  setDirections(tokens)
  return renderer.render(tokens, parser.options, {})
}

function write(block: Block): string {
  if (block.kind === 'fold')
    return `<details open><summary>${text(block.title)}</summary>${block.blocks.map(write).join('\n')}</details>`
  if (block.kind === 'plan')
    return `<ul>${block.entries.map((it) => `<li class="task">${checkBox(it.status === 'done')}${text(it.text)}</li>`).join('')}</ul>`
  if (block.kind === 'code') return `<pre>${text(block.text.trimEnd())}</pre>`
  if (block.kind !== 'markdown') return `<p class="${block.kind}" dir="auto">${text(block.text.trim())}</p>`
  return drawMarkdown(block.text)
}

/** One page with no script, which makes no request. */
export function toHtml(title: string, exchanges: readonly Block[][]): string {
  const articles = exchanges.map(
    (blocks, index) => `<article id="exchange-${index + 1}">\n${blocks.map(write).join('\n')}\n</article>`,
  )
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${text(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<h1 dir="auto">${text(title)}</h1>
${articles.join('\n')}
</main>
</body>
</html>
`
}
