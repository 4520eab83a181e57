import type { EventBody } from '../../transcript/events'
import type { Turns } from '../turns'

type Child = { id: string; agent: string; parentId: string; parentCallId?: string; lastText: string }

/** Finds the session of a namespace. A subgraph that runs inside a tool is a child, and one that is a node speaks for its parent. */
export class Subgraphs {
  private readonly children = new Map<string, Child>()
  private readonly turns: Turns
  private readonly emit: (event: EventBody) => void

  constructor(turns: Turns, emit: (event: EventBody) => void) {
    this.turns = turns
    this.emit = emit
  }

  /** Each part of a namespace is `NODE:TASK_ID`. */
  sessionOf(rootId: string, namespace: readonly string[], agent: string): string {
    let parentId = rootId
    for (const id of namespace) {
      const [node = ''] = id.split(':')
      const isTool = (): boolean =>
        /tool/i.test(node) && this.turns.unanswered().some((it) => it.sessionId === parentId)
      if (!this.children.has(id) && node !== 'tools' && !isTool()) continue
      if (!this.children.has(id)) this.start(id, parentId, agent)
      parentId = id
    }
    return parentId
  }

  /** The stream does not say which call a subgraph works for, so this is a guess until the result has come. */
  private start(id: string, parentId: string, agent: string): void {
    const taken = new Set([...this.children.values()].map(({ parentCallId }) => parentCallId))
    const open = this.turns.unanswered().filter(({ sessionId }) => sessionId === parentId)
    const free = open.filter((call) => !taken.has(call.id))
    const call = free.find(({ name, args }) => agent && (name + args).includes(agent)) ?? free[0] ?? open.at(-1)
    if (call) this.turns.execute(call)
    const child = { id, agent: agent || call?.name || 'sub-agent', parentId, parentCallId: call?.id }
    this.children.set(id, { ...child, lastText: '' })
    this.emit({ type: 'session', ...child })
  }

  noteText(sessionId: string, text: string): void {
    const child = this.children.get(sessionId)
    if (child) child.lastText = text
  }

  /** A call's result is most often its child's last text, which corrects a wrong guess. The child has then finished. */
  onResult(callId: string, output: string): void {
    const all = [...this.children.values()]
    const guessed = all.find(({ parentCallId }) => parentCallId === callId)
    const isAuthor = ({ lastText, parentId }: Child): boolean => lastText === output && parentId === guessed?.parentId
    const author = guessed && !isAuthor(guessed) ? all.find(isAuthor) : undefined
    if (guessed && author) {
      ;[guessed.parentCallId, author.parentCallId] = [author.parentCallId, callId]
      for (const { lastText: _, ...child } of [guessed, author]) this.emit({ type: 'session', ...child })
    }
    const finished = author ?? guessed
    if (finished) this.turns.conclude(finished.id, 'stop', {})
  }
}
