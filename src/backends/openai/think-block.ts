const [OPEN, CLOSE] = ['<think>', '</think>']

export type Piece = { type: 'text' | 'reasoning'; delta: string }

/** Takes a leading `<think>` block out of content that arrives in pieces. A tag anywhere else is text. */
export class ThinkBlock {
  private state: 'before' | 'inside' | 'after' | 'past' = 'before'
  /** What may yet turn out to be part of a tag. */
  private held = ''

  push(delta: string): Piece[] {
    if (this.state === 'past') return [{ type: 'text', delta }]
    const text = this.held + delta
    const start = text.trimStart()
    this.held = ''
    if (this.state === 'inside') {
      const end = text.indexOf(CLOSE)
      if (end >= 0)
        return [{ type: 'reasoning', delta: text.slice(0, end) }, ...this.goOn('after', text.slice(end + CLOSE.length))]
      const tail = text.slice(Math.max(0, text.lastIndexOf('<')))
      if (CLOSE.startsWith(tail)) this.held = tail
      return [{ type: 'reasoning', delta: text.slice(0, text.length - this.held.length) }]
    }
    if (this.state === 'after') return start ? this.goOn('past', start) : []
    if (start.startsWith(OPEN)) return this.goOn('inside', start.slice(OPEN.length))
    if (!OPEN.startsWith(start)) return this.goOn('past', text)
    this.held = text
    return []
  }

  private goOn(state: ThinkBlock['state'], rest: string): Piece[] {
    this.state = state
    return this.push(rest)
  }

  flush(): Piece[] {
    const piece = { type: this.state === 'inside' ? 'reasoning' : 'text', delta: this.held } as const
    this.held = ''
    return [piece]
  }
}
