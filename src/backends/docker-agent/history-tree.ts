import { LIMITS } from '../../transcript/limits'
import { BACKGROUND_TOOL, createCallIds, delegates, SKILL_TOOL, targetOf } from './delegation'
import { type Entry, timeOf } from './wire'

export type StoredCall = { id: string; wireId: string; name: string; args: string; result?: Entry; child?: Block }
export type StoredTurn = { entry: Entry; calls: StoredCall[] }

/** The turns of one session. A steer is listed as a turn with a user entry. */
export type Block = { agent: string; turns: StoredTurn[] }

/** `strays` are children that no call could be found for. */
export type StoredExchange = { prompt?: Entry; root: Block; strays: Block[] }

type Frame = {
  block: Block
  unanswered: StoredCall[]
  call?: StoredCall
  background?: boolean
  /** A forced hand-off has been announced, so any agent may speak next. */
  handedOver?: boolean
}

const FILLER = 'Please proceed.'
const FORCED_HANDOFF = 'The agent '
/** The server takes a steer right after a tool's result. A person needs longer to write a new prompt. */
const STEER_WITHIN_MS = 2000

export const agentOf = (entry: Entry): string => entry.agent_name || entry.agentName
export const isPrompt = (entry: Entry): boolean => entry.message.role === 'user' && !entry.implicit

export function textOf({ message }: Entry): string {
  return message.content || message.multi_content.map((part) => part.text).join('')
}

function hasFinished({ block }: Frame): boolean {
  const last = block.turns.at(-1)
  return (
    last?.calls.length === 0 &&
    !isPrompt(last.entry) &&
    ['stop', 'length', 'refusal', ''].includes(last.entry.message.finish_reason)
  )
}

/** Whether `agent` is the one that would speak next in this frame's session. */
function expects(frame: Frame, agent: string): boolean {
  const handoff = frame.block.turns
    .at(-1)
    ?.calls.find((call) => call.name === 'handoff' && !call.result?.message.is_error)
  return frame.handedOver || agent === (handoff ? targetOf(handoff.args) : frame.block.agent)
}

/**
 * The server inlines each child's messages with no session id, and its last one says `stop` like an answer.
 * This puts them back under their calls, with a stack that has the root at the bottom.
 */
class TreeBuilder {
  readonly exchanges: StoredExchange[] = []
  private stack: Frame[] = []
  private background: StoredCall[] = []
  private readonly uniqueId = createCallIds()
  private readonly entries: readonly Entry[]

  constructor(entries: readonly Entry[]) {
    this.entries = entries
    for (const [index, entry] of entries.entries()) {
      if (isPrompt(entry)) this.prompt(entry, index)
      else if (entry.message.role === 'user') this.openChild(entry, entries[index + 1])
      else if (entry.message.role === 'assistant') this.turn(entry)
      else if (entry.message.role === 'tool') this.result(entry)
    }
  }

  private top(): Frame {
    return this.stack.at(-1) ?? this.begin()
  }

  private begin(prompt?: Entry): Frame {
    const root: Frame = { block: { agent: this.stack[0]?.block.agent ?? '', turns: [] }, unanswered: [] }
    this.exchanges.push({ prompt, root: root.block, strays: [] })
    this.stack = [root]
    return root
  }

  private prompt(entry: Entry, index: number): void {
    if (this.stack.length > 0 && this.isSteer(entry, index)) this.top().block.turns.push({ entry, calls: [] })
    else this.begin(entry)
  }

  private isSteer(entry: Entry, index: number): boolean {
    const frame = this.top()
    const { call, background, block, unanswered } = frame
    const next = this.entries[index + 1]
    if (background) return next !== undefined && !hasFinished(frame) && expects(frame, agentOf(next))
    if (call) return this.entries.some((later, at) => at > index && later.message.tool_call_id === call.wireId)
    const previous = this.entries[index - 1]
    const follows =
      previous?.message.role === 'tool' || (previous === block.turns.at(-1)?.entry && previous?.message.role === 'user')
    const gap = timeOf(entry.message.created_at) - timeOf(previous?.message.created_at ?? '')
    return follows && unanswered.length === 0 && gap <= STEER_WITHIN_MS
  }

  private openChild(entry: Entry, next: Entry | undefined): void {
    const opening = textOf(entry)
    if (opening.startsWith(FORCED_HANDOFF)) {
      this.top().handedOver = true
      return
    }
    // A child that failed before its first turn leaves only this entry.
    if (next?.message.role !== 'assistant') return
    while (this.top().background && hasFinished(this.top())) this.stack.pop()
    const agent = agentOf(next)
    const block: Block = { agent, turns: [] }
    const named = (call: StoredCall): boolean =>
      call.name === SKILL_TOOL ? opening !== FILLER : targetOf(call.args) === agent
    if (this.enter(block, named)) return
    const call = this.background.find(named)
    if (call) {
      this.background = this.background.filter((other) => other !== call)
      call.child = block
    } else {
      // Parallel transfers race on the server, so a child can speak under any agent's name.
      if (this.enter(block, () => true) || opening !== FILLER || agent === this.top().block.agent) return
      this.exchanges.at(-1)?.strays.push(block)
    }
    this.stack.push({ block, unanswered: [], background: true })
  }

  private enter(block: Block, fits: (call: StoredCall) => boolean): boolean {
    const call = this.popTo((it) => delegates(it.name) && !it.child && fits(it))
    if (!call) return false
    call.child = block
    this.stack.push({ block, unanswered: [], call })
    return true
  }

  /** Finds the innermost unanswered call that fits, and leaves every session above the one that made it. */
  private popTo(fits: (call: StoredCall) => boolean): StoredCall | undefined {
    const depth = this.stack.findLastIndex((frame) => frame.unanswered.some(fits))
    if (depth < 0) return undefined
    this.stack.length = depth + 1
    return this.top().unanswered.find(fits)
  }

  /** A background block has no end marker, and can continue after a `stop`. Only a change of agent shows its end. */
  private leaveBackground(agent: string): void {
    for (let frame = this.top(); frame.background; frame = this.top()) {
      const outer = this.stack.at(-2) as Frame
      const goesOn = frame.handedOver || (expects(frame, agent) && !(hasFinished(frame) && expects(outer, agent)))
      if (goesOn) return
      this.stack.pop()
    }
  }

  private turn(entry: Entry): void {
    // Writing the tree is recursive, so an unrealistic depth is rejected before it can overflow the stack.
    if (this.stack.length > LIMITS.sessionDepth * 8)
      throw new RangeError(`its sub-agents are nested more than ${LIMITS.sessionDepth * 8} deep`)
    this.leaveBackground(agentOf(entry))
    const frame = this.top()
    const calls = entry.message.tool_calls.map(({ id, function: { name, arguments: args } }) => ({
      id: this.uniqueId(id || name),
      wireId: id,
      name,
      args,
    }))
    frame.block.turns.push({ entry, calls })
    frame.block.agent = agentOf(entry)
    frame.unanswered = [...calls]
    frame.handedOver = false
  }

  private result(entry: Entry): void {
    const call = this.popTo((it) => it.wireId === entry.message.tool_call_id)
    if (!call) return
    const frame = this.top()
    frame.unanswered = frame.unanswered.filter((other) => other !== call)
    call.result = entry
    if (call.name === BACKGROUND_TOOL && !entry.message.is_error) this.background.push(call)
    if (!delegates(call.name)) return
    // A result repeats the last text of the child that really worked for it.
    const reported = ({ child }: StoredCall): boolean => {
      const last = child?.turns.at(-1)
      return last !== undefined && textOf(last.entry).trim() === textOf(entry).trim()
    }
    const owner = reported(call) ? undefined : frame.unanswered.find(reported)
    if (owner) [owner.child, call.child] = [call.child, owner.child]
  }
}

export function buildTree(entries: readonly Entry[]): StoredExchange[] {
  return new TreeBuilder(entries).exchanges
}
