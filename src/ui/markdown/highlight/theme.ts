import type { ThemeRegistration } from 'shiki/core'

/** Each tone is a class in `code.css`, which gives it a colour for either theme. */
const SCOPES = {
  '': ['keyword.operator', 'meta.template.expression', 'storage.modifier.import', 'string.unquoted.argument'],
  comment: ['comment', 'punctuation.definition.comment', 'markup.quote', 'meta.diff.header'],
  keyword: [
    'keyword',
    'storage',
    'keyword.operator.expression',
    'keyword.operator.new',
    'entity.name.tag',
    'markup.heading',
  ],
  string: ['string', 'markup.inserted', 'markup.inline.raw'],
  constant: ['constant', 'support.constant', 'variable.language', 'entity.other.attribute-name', 'meta.diff.range'],
  name: ['entity.name.function', 'support.function', 'entity.name.command', 'support.type.property-name'],
  type: ['entity.name.type', 'entity.name.class', 'entity.other.inherited-class', 'support.type', 'support.class'],
  removed: ['markup.deleted'],
}

const TONES = Object.keys(SCOPES)

// A theme can only name colours, so a tone's index is encoded as a colour.
export const THEME = {
  name: 'tones',
  fg: '#000000',
  bg: '#ffffff',
  settings: Object.values(SCOPES).map((scope, index) => ({ scope, settings: { foreground: `#00000${index}` } })),
} satisfies ThemeRegistration

export function toneOf(color: string | undefined): string {
  return TONES[Number(color?.slice(1))] ?? ''
}
