import type { Token } from 'markdown-it'
import { parser, type References } from './parser'

export function inlineTokens(source: string, references?: References): Token[] {
  return parser.parseInline(source, references ? { references } : {})[0]?.children ?? []
}

/** Two lists of sources have the same fingerprint if they would be drawn alike, wherever each list is split. */
export function fingerprint(sources: string[], references?: References): string {
  return sources
    .flatMap((source) => inlineTokens(source, references))
    .map((token) =>
      token.type === 'text' ? token.content : `\0${token.type} ${token.attrs?.join()} ${token.content}\0`,
    )
    .join('')
}
