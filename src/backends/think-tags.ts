/** How models mark their reasoning inside their text, when no server has parsed it out. */
const TAGS: readonly (readonly [open: string, close: string])[] = [
  ...['think', 'thinking', 'thought', 'reasoning', 'seed:think'].map((name) => [`<${name}>`, `</${name}>`] as const),
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
  ['<THINK>', '</THINK>'],
  ['<|START_THINKING|>', '<|END_THINKING|>'],
  ['<|begin_of_thought|>', '<|end_of_thought|>'],
  ['<|channel>thought', '<channel|>'],
  ['<|channel|>analysis<|message|>', '<|end|><|start|>assistant<|channel|>final<|message|>'],
]

/** Some chat templates write the opening tag into the prompt, so the model's text has only this. */
const LONE = '</think>'
const LONE_LINE = /(?<=^|\n)<\/think>[ \t\r]*\n/g

/** `unsaid` means that all the text so far, and this piece too, was reasoning. */
export type Piece = { type: 'text' | 'reasoning' | 'unsaid'; delta: string }

function isInCode(before: string): boolean {
  let fence = ''
  for (const [, marks = ''] of before.matchAll(/^\s*(`{3,}|~{3,})/gm))
    if (!fence || marks.startsWith(fence)) fence = fence ? '' : marks
  return fence !== ''
}

/** How much of the end of `text` could be the start of `tag`. */
function startOf(tag: string, text: string): number {
  let length = Math.min(tag.length - 1, text.length)
  while (length > 0 && !text.endsWith(tag.slice(0, length))) length--
  return length
}

/** Takes tagged reasoning out of the start of one message, which arrives in pieces. A tag anywhere else is text. */
export class ThinkTags {
  private state: 'before' | 'inside' | 'after' | 'untagged' | 'past' = 'before'
  private close = ''
  /** What may yet turn out to be part of a tag. */
  private held = ''
  private said = ''
  private isAtLineStart = true

  /** `hasReasoned` if reasoning has come another way, so that a lone closing tag is only text. */
  push(delta: string, hasReasoned: boolean): Piece[] {
    const text = this.held + delta
    this.held = ''
    if (this.state === 'untagged' && !hasReasoned) return this.findLoneTag(text)
    if (this.state === 'untagged' || this.state === 'past') return [{ type: 'text', delta: text }]
    if (this.state === 'inside') return this.findClose(text)
    const start = text.trimStart()
    const [open, close] = TAGS.find(([tag]) => start.startsWith(tag)) ?? []
    this.close = close ?? ''
    if (open) return this.goOn('inside', start.slice(open.length))
    if (!TAGS.some(([tag]) => tag.startsWith(start)))
      return this.state === 'after' ? this.goOn('past', start) : this.goOn('untagged', text, hasReasoned)
    this.held = text
    return []
  }

  private goOn(state: ThinkTags['state'], rest: string, hasReasoned = true): Piece[] {
    this.state = state
    return this.push(rest, hasReasoned)
  }

  private findClose(text: string): Piece[] {
    const end = text.indexOf(this.close)
    if (end >= 0)
      return [
        { type: 'reasoning', delta: text.slice(0, end) },
        ...this.goOn('after', text.slice(end + this.close.length)),
      ]
    const sure = text.length - startOf(this.close, text)
    this.held = text.slice(sure)
    return [{ type: 'reasoning', delta: text.slice(0, sure) }]
  }

  private findLoneTag(text: string): Piece[] {
    for (const { 0: line, index } of text.includes(LONE) ? text.matchAll(LONE_LINE) : []) {
      if ((index === 0 && !this.isAtLineStart) || isInCode(this.said + text.slice(0, index))) continue
      return [{ type: 'unsaid', delta: text.slice(0, index) }, ...this.goOn('after', text.slice(index + line.length))]
    }
    const lineStart = text.lastIndexOf('\n') + 1
    const line = text.slice(lineStart)
    const mayBeTag = (lineStart > 0 || this.isAtLineStart) && (LONE.startsWith(line) || line.trimEnd() === LONE)
    const delta = mayBeTag ? text.slice(0, lineStart) : text
    this.held = text.slice(delta.length)
    this.said += delta
    this.isAtLineStart = mayBeTag
    return [{ type: 'text', delta }]
  }

  flush(): Piece[] {
    const { state, held } = this
    this.held = ''
    if (state === 'inside') return [{ type: 'reasoning', delta: held }]
    // The output limit can fall right after a lone closing tag, before the line break that would confirm it.
    if (state === 'untagged' && held.trimEnd() === LONE && !isInCode(this.said)) return this.findLoneTag(`${held}\n`)
    return [{ type: 'text', delta: state === 'after' ? held.trimStart() : held }]
  }
}

/** A whole message without the tagged reasoning at its start. */
export function withoutReasoning(message: string): string {
  const tags = new ThinkTags()
  return [...tags.push(message, false), ...tags.flush()]
    .map(({ type, delta }) => (type === 'text' ? delta : ''))
    .join('')
}
