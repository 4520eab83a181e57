import { parser } from '../markdown/parse/parser'
import { withDistinctLabels } from './distinct-labels'
import type { Block } from './document'
import { neutraliseMarkdown } from './neutralise-markdown'

function literal(text: string): string {
  return text
    .replace(/[\\`*[\]<|~$]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
    .replace(/^( *)([#>+=-])/gm, '$1\\$2')
    .replace(/^( *\d+)([.)])/gm, '$1\\$2')
}

const oneLine = (text: string): string => literal(text.replace(/\s+/g, ' ').trim())
const quoted = (text: string): string => text.replace(/^/gm, '> ').replace(/^> $/gm, '>')

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text.trimEnd()}\n${fence}`
}

/** A text that was cut off inside a fence would take the rest of the file into it. */
function closed(markdown: string): string {
  const last = parser.parse(`${markdown}\n\nend`, {}).at(-1)
  return last?.type === 'fence' ? `${markdown}\n${last.markup}` : markdown
}

function write(block: Block, labels: Map<string, number>): string {
  if (block.kind === 'fold') {
    const body = [`**${oneLine(block.title)}**`, ...block.blocks.map((it) => write(it, labels))].join('\n\n')
    return quoted(body)
  }
  if (block.kind === 'plan')
    return block.entries.map(({ text, status }) => `- [${status === 'done' ? 'x' : ' '}] ${oneLine(text)}`).join('\n')
  if (block.kind === 'prompt') return `**Prompt:** ${literal(block.text.trim()).replace(/(?<=.)\n(?=.)/g, '  \n')}`
  if (block.kind === 'note') return `*${oneLine(block.text)}*`
  if (block.kind === 'code') return fenced(block.text)
  return neutraliseMarkdown(withDistinctLabels(closed(block.text.trim()), labels))
}

export function toMarkdown(title: string, exchanges: readonly Block[][]): string {
  const labels = new Map<string, number>()
  const sections = exchanges.map((blocks) => blocks.map((it) => write(it, labels)).join('\n\n'))
  return `# ${oneLine(title)}\n\n${sections.join('\n\n---\n\n')}\n`
}
