/** Keeps the start and the end of a stream of any length. */
export class Excerpt {
  private readonly half: number
  private head = Buffer.alloc(0)
  private tail = Buffer.alloc(0)
  private length = 0

  constructor(bytes: number) {
    this.half = bytes / 2
  }

  add(chunk: Uint8Array): void {
    const room = this.half - this.head.length
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)])
    this.tail = Buffer.concat([this.tail, chunk.subarray(room)]).subarray(-this.half)
    this.length += chunk.length
  }

  toString(): string {
    const left = this.length - this.head.length - this.tail.length
    return Buffer.concat([this.head, Buffer.from(left > 0 ? `\n[${left} bytes left out]\n` : ''), this.tail]).toString()
  }
}
