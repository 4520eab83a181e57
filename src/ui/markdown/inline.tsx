import type { Token } from 'markdown-it'
import { type Context, createContext, createElement, memo, type ReactNode } from 'react'
import { Image } from './image'
import { Link } from './link'
import { Maths } from './maths'
import { inlineTokens } from './parse/inline-tokens'
import type { References } from './parse/parser'

export const ReferencesContext: Context<References> = createContext<References>({})

const MAX_DEPTH = 16

export const Inline = memo(function Inline({ source, inCell }: { source: string; inCell?: boolean }): ReactNode {
  // Only text that may use a link definition subscribes, so a new definition does not render the other text again.
  const drawWith = (references?: References): ReactNode => draw(inlineTokens(source, references), inCell ?? false)
  return /\](?!\([^\s()<]*\))/.test(source) ? (
    <ReferencesContext.Consumer>{drawWith}</ReferencesContext.Consumer>
  ) : (
    drawWith()
  )
})

function draw(tokens: Token[], inCell: boolean): ReactNode[] {
  const outer: { opener: Token; at: number; siblings: ReactNode[] }[] = []
  let nodes: ReactNode[] = []
  let skipped = 0
  for (const [at, token] of tokens.entries()) {
    if (token.nesting === 0) {
      if (token.type !== 'text' || token.content) nodes.push(leaf(token, nodes.length, inCell))
    } else if (skipped > 0 || (token.nesting > 0 && outer.length === MAX_DEPTH)) {
      skipped += token.nesting
    } else if (token.nesting > 0) {
      outer.push({ opener: token, at, siblings: nodes })
      nodes = []
    } else {
      const parent = outer.pop()
      if (!parent) continue
      parent.siblings.push(span(parent.opener, parent.siblings.length, nodes, tokens.slice(parent.at + 1, at)))
      nodes = parent.siblings
    }
  }
  return nodes
}

function span(opener: Token, key: number, children: ReactNode[], inside: Token[]): ReactNode {
  if (opener.type !== 'link_open') return createElement(opener.tag, { key }, children)
  return (
    <Link
      key={key}
      href={attribute(opener, 'href') ?? ''}
      title={attribute(opener, 'title')}
      label={textOf(inside)}
      holdsImage={inside.some((token) => token.type === 'image')}
    >
      {children}
    </Link>
  )
}

function leaf(token: Token, key: number, inCell: boolean): ReactNode {
  switch (token.type) {
    case 'code_inline':
      return <code key={key}>{token.content}</code>
    case 'maths':
      return <Maths key={key} tex={token.content} display={token.info === 'display'} source={token.markup} />
    case 'note_mark':
    case 'note_label':
      return (
        <sup key={key} className={token.type === 'note_label' ? 'md-note' : undefined}>
          {token.content}
        </sup>
      )
    case 'softbreak':
      return '\n'
    case 'hardbreak':
      return <br key={key} />
    case 'image': {
      const src = attribute(token, 'src') ?? ''
      return (
        <Image key={`${key} ${src}`} src={src} alt={textOf(token.children ?? [])} title={attribute(token, 'title')} />
      )
    }
    default:
      if (!inCell || !token.content.includes('<')) return token.content
      return token.content.split(/(<br ?\/?>)/i).map((part, index) => (index % 2 ? <br key={index} /> : part))
  }
}

function attribute(token: Token, name: string): string | undefined {
  return token.attrGet(name)?.toString()
}

function textOf(tokens: Token[]): string {
  return tokens.map((token) => (token.type.endsWith('break') ? ' ' : token.content)).join('')
}
