import type { CallKind, EventBody } from '../../transcript/events'
import { parseJson } from '../../transcript/limits'
import { recordOf } from '../fields'
import { imagesIn, textIn, unfenced } from './content'
import { argumentsOf, kindOf, nameOf } from './describe-call'
import { inputInTitle, shellOutputIn, terminalIn } from './vendors'
import type { CallContent, CallUpdate } from './wire'

function parsed(text: string): unknown {
  try {
    return parseJson(text)
  } catch {
    return undefined
  }
}

/** One call. Each update replaces the fields that it has, and this turns that into events that add. */
export class TrackedCall {
  readonly id: string
  readonly name: string
  refused = false
  waiting = false
  done = false
  /** False for a call known only from a permission request, which is all that Kimi Code shows of a sub-agent's. */
  isReported = false
  readonly sessionId: string
  private state: CallUpdate
  private diffs: CallContent[] = []
  /** Kimi Code streams a call's arguments as its content, as `in_progress`, and sends `rawInput` only once it may run. */
  private draft?: string
  /** What a permission request said, which stands in for an input that is not known. */
  private request?: string
  private sentArgs = ''
  private sentOutput = ''
  private terminal = ''
  private exitCode?: number
  private started = false

  constructor(sessionId: string, first: CallUpdate) {
    this.sessionId = sessionId
    this.id = first.toolCallId
    this.name = nameOf(first)
    this.state = first
    const isDraft = first.status === 'pending' && first.rawInput === undefined && first.content?.[0]?.content
    if (isDraft && /^(\{|$)/.test(textIn(first.content))) this.draft = ''
  }

  get kind(): CallKind | undefined {
    return kindOf(this.state)
  }

  get isActionKnown(): boolean {
    return this.state.rawInput !== undefined || Boolean(this.draft) || this.diffs.length > 0
  }

  get subagentType(): string | undefined {
    const { subagent_type: type } = recordOf(this.state.rawInput)
    return typeof type === 'string' ? type : undefined
  }

  private merge(update: CallUpdate): void {
    const given = Object.entries(update).filter(([, value]) => value !== undefined && value !== null)
    this.state = { ...this.state, ...Object.fromEntries(given) }
    this.state.rawInput ??= inputInTitle(this.id, update.title, textIn(update.content))
    const diffs = update.content?.filter(({ type }) => type === 'diff')
    if (diffs?.length) this.diffs = diffs
  }

  private fields(): Record<string, unknown> {
    const rawInput = this.state.rawInput ?? (this.draft ? (parsed(this.draft) ?? this.draft) : undefined)
    const fields = argumentsOf({ ...this.state, rawInput }, this.diffs, this.name)
    return rawInput === undefined && this.request ? { ...fields, request: this.request } : fields
  }

  private addArgs(args: string): EventBody[] {
    const argsDelta = args.slice(this.sentArgs.length)
    this.sentArgs = args
    return argsDelta ? [{ type: 'call', sessionId: this.sessionId, id: this.id, argsDelta }] : []
  }

  private execute(args: string): EventBody[] {
    if (args === this.sentArgs && (this.started || this.refused)) return []
    const changed = args === this.sentArgs ? undefined : args
    this.sentArgs = args
    this.started = !this.waiting
    return [{ type: 'execute', callId: this.id, args: changed }]
  }

  /** A `call` event reaches only a turn that is still open. After that, `execute` alone can change the arguments. */
  update(update: CallUpdate, inOpenTurn: boolean): EventBody[] {
    if (this.done) return []
    this.isReported = true
    this.merge(update)
    const { status, content, rawInput, rawOutput } = this.state
    const { data, exitCode = this.exitCode } = terminalIn(update)
    this.terminal += data
    this.exitCode = exitCode
    const text = this.terminal || textIn(content)
    const ends = status === 'completed' || status === 'failed'
    if (!ends && this.draft !== undefined && rawInput === undefined && text.startsWith(this.draft)) {
      this.draft = text
      return inOpenTurn && text.startsWith(this.sentArgs) ? this.addArgs(text) : []
    }
    const args = JSON.stringify(this.fields())
    const isEcho = text === this.draft || (text.startsWith('{') && text === JSON.stringify(rawInput))
    if (ends) {
      this.done = true
      const raw = typeof rawOutput === 'string' ? rawOutput : (JSON.stringify(rawOutput ?? undefined, null, 2) ?? '')
      const isOnlyStatus = exitCode !== undefined && Object.keys(recordOf(rawOutput)).length === 1
      // Qwen Code's raw result of an edit is both whole files, and the diff once more.
      const isOnlyDiff = status === 'completed' && this.diffs.length > 0 && typeof rawOutput !== 'string'
      const said = this.terminal || (isEcho && !update.content ? '' : unfenced(text, raw))
      const output = shellOutputIn(this.state) ?? (said || (isOnlyStatus || isOnlyDiff ? '' : raw))
      const outcome = status === 'completed' ? 'ok' : this.refused ? 'rejected' : 'error'
      const images = imagesIn(content)
      return [
        ...this.execute(args),
        { type: 'result', callId: this.id, output, outcome, exitCode, ...(images.length > 0 && { images }) },
      ]
    }
    if (this.waiting || this.refused) return []
    if (status !== 'in_progress' && !data) {
      // Claude never says that a call runs. It sends the input when that is whole, and the call runs next.
      if (this.sentArgs && Object.keys(recordOf(update.rawInput)).length > 0) return this.execute(args)
      return inOpenTurn && !this.sentArgs && args !== '{}' ? this.addArgs(args) : []
    }
    const delta = !isEcho && text.startsWith(this.sentOutput) ? text.slice(this.sentOutput.length) : ''
    this.sentOutput += delta
    return [...this.execute(args), ...(delta ? [{ type: 'output', callId: this.id, delta } as const] : [])]
  }

  /** The agent has gone on with no word of how this call ended. */
  abandon(): EventBody[] {
    if (this.done) return []
    this.done = true
    return [
      { type: 'result', callId: this.id, output: this.sentOutput, outcome: this.refused ? 'rejected' : 'unreported' },
    ]
  }

  /** `args` is all that is known of the action. What the request says is added unless it is one line that quotes the input. */
  hold({ content, ...request }: CallUpdate, inOpenTurn: boolean): { events: EventBody[]; args: string } {
    const { content: before } = this.state
    this.merge({ ...request, content })
    this.state.content = before
    this.waiting = true
    const said = textIn(content).trim()
    this.request = said || undefined
    const fields = this.fields()
    const args = JSON.stringify(fields)
    const quotes = (value: unknown): boolean => typeof value === 'string' && said.includes(value.slice(0, 40))
    const repeats = !said.includes('\n') && Object.values(fields).filter(Boolean).some(quotes)
    const events = args === this.sentArgs ? [] : inOpenTurn && !this.sentArgs ? this.addArgs(args) : this.execute(args)
    this.started = false
    return { events, args: said && !repeats ? JSON.stringify({ request: said, ...fields }) : args }
  }
}
