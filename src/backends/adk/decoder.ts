import * as v from 'valibot'
import { parseJson } from '../../transcript/limits'
import { Decoder, type DecoderOptions } from '../decoder'
import { anything, flag, list, messageIn, recordOf, recordsIn, stringIn, text, usageIn } from '../fields'
import { finishReasonOf } from '../finish-reasons'
import { sourceEvent } from '../source'
import { validate } from '../validate'
import { answerAdkCall, startAdkCall } from './calls'

const Part = v.looseObject({ text, thought: flag })
const Event = v.object({
  author: text,
  invocationId: text,
  branch: text,
  partial: flag,
  content: v.nullish(v.object({ parts: list(Part) }), { parts: [] }),
  finishReason: text,
  errorCode: text,
  errorMessage: text,
  error: anything,
  actions: anything,
  output: anything,
  nodeInfo: anything,
  usageMetadata: anything,
  groundingMetadata: anything,
})

type Event = v.InferOutput<typeof Event>
type Draft = { id: string; text: string; hasThought?: true }

type Run = {
  id?: string
  /** The agent that the root was last announced as. */
  agent?: string
  /** By author, the message that has come only as partial events so far. */
  drafts: Map<string, Draft>
  messages: number
  /** By branch, the last message of each agent that runs side by side with the current one. */
  parallel: Map<string, string>
  /** Older versions also name a branch after a hand-off, where nothing runs side by side. */
  hasHandOff?: boolean
  /** Who wrote the open turn's last text. */
  writer?: string
  reason: string
}

const newRun = (): Run => ({ drafts: new Map(), parallel: new Map(), messages: 0, reason: 'stop' })

const parentOf = (branch: string): string => branch.slice(0, branch.lastIndexOf('.') + 1)

/** https://google.github.io/adk-docs/events/. Partial events are deltas, and a whole event then repeats them. */
export class AdkDecoder extends Decoder {
  private run = newRun()
  private readonly isRecording: boolean

  constructor(options: DecoderOptions) {
    super(options)
    this.isRecording = options.rootId === undefined
  }

  protected read(data: string): void {
    const event = validate(Event, parseJson(data))
    const { author, invocationId, error } = event
    if (error) {
      if (this.ending?.kind !== 'failed') this.ending = { kind: 'failed', message: messageIn(error) ?? data }
      return
    }
    if (!author) return
    if (this.isRecording && invocationId && this.run.id && invocationId !== this.run.id) this.endRun()
    const { run } = this
    run.id ||= invocationId
    if (author === 'user') return this.addResults(event)
    const { parts } = event.content
    // A workflow may recover from one agent's failure.
    if (parts.length > 0) this.ending = undefined
    if (run.agent === undefined || (author !== run.agent && parts.length > 0 && !run.drafts.has(author))) {
      run.agent = author
      this.emit({ type: 'session', id: this.rootId, agent: author })
    }
    run.hasHandOff ||= Boolean(recordOf(event.actions).transferToAgent)
    this.addResults(event)
    this.addWords(event)
    if (event.partial) return
    this.addWhole(event)
    this.addWorkflowOutput(event)
  }

  /** A workflow's result is the value that its last node returns. What other nodes return only passes between them. */
  private addWorkflowOutput({ output, nodeInfo, content }: Event): void {
    const isOfRoot = [recordOf(nodeInfo).outputFor]
      .flat()
      .some((path) => typeof path === 'string' && !path.includes('/'))
    if (!isOfRoot || output === undefined || output === null || content.parts.some((part) => part.text)) return
    if (typeof output !== 'string') return this.emit({ type: 'data', name: 'output', value: output })
    this.turns.takeStored(this.rootId, { id: `message-${++this.run.messages}`, text: output }, [])
  }

  private addResults({ content, actions }: Event): void {
    for (const { functionResponse } of content.parts) {
      const settled = functionResponse ? answerAdkCall(this.turns, functionResponse, actions) : undefined
      if (settled) this.asks = this.asks.filter(({ id, callId }) => id !== settled && callId !== settled)
    }
  }

  private addWords({ author, branch, partial, content: { parts }, finishReason }: Event): void {
    const { run, turns, rootId } = this
    const join = (isThought: boolean): string =>
      parts.map((part) => (part.thought === isThought ? part.text : '')).join('')
    const [thought, words] = [join(true), join(false)]
    // An event that only changes the state can come in the middle of a message.
    if (partial ? !thought && !words : parts.length === 0 && !finishReason) return
    const draft = run.drafts.get(author) ?? { id: `message-${++run.messages}`, text: '' }
    if (partial || !draft.hasThought) turns.say('reasoning', rootId, thought)
    if (thought) draft.hasThought = true
    if (words) {
      if (!draft.text) this.endParallel((other) => other === branch || parentOf(other) !== parentOf(branch))
      turns.startMessage(rootId, draft.id)
      run.writer = author
      run.reason = 'stop'
      if (partial || words.startsWith(draft.text))
        turns.say('text', rootId, partial ? words : words.slice(draft.text.length), draft.id)
      else turns.takeStored(rootId, { id: draft.id, text: words }, [draft.text])
      draft.text += words
    }
    if (partial) return void run.drafts.set(author, draft)
    run.drafts.delete(author)
    if (words && parentOf(branch) && !run.hasHandOff && !parts.some((it) => it.functionCall))
      run.parallel.set(branch, draft.id)
    else turns.endMessage(rootId, draft.id)
  }

  /** Sibling branches overlap even if their events do not, as in a stored session, so their messages end together. */
  private endParallel(isOver: (branch: string) => boolean): void {
    for (const [branch, id] of this.run.parallel) {
      if (!isOver(branch)) continue
      this.run.parallel.delete(branch)
      this.turns.endMessage(this.rootId, id)
    }
  }

  private addWhole(event: Event): void {
    const { run, turns, rootId } = this
    const { author, finishReason, errorCode, errorMessage } = event
    for (const { functionCall, executableCode, codeExecutionResult, inlineData, fileData } of event.content.parts) {
      // One agent's call must not turn another agent's finished text into narration.
      if (
        (functionCall || executableCode) &&
        run.writer !== author &&
        turns.textOf(rootId) &&
        !turns.isMidMessage(rootId)
      )
        turns.finish(rootId)
      const call = executableCode ? { name: 'code_execution', args: executableCode } : functionCall
      const ask = call ? startAdkCall(turns, rootId, call, author) : undefined
      if (ask) this.asks.push(ask)
      if (codeExecutionResult) {
        const { outcome, output } = recordOf(codeExecutionResult)
        answerAdkCall(
          turns,
          {
            name: 'code_execution',
            response: outcome === 'OUTCOME_OK' ? { result: output } : { error: output ?? outcome },
          },
          {},
        )
      }
      if (inlineData ?? fileData) this.addFile(recordOf(inlineData ?? fileData))
    }
    for (const { uri, title } of recordsIn(recordOf(event.groundingMetadata).groundingChunks).map((it) =>
      recordOf(it.web ?? it.retrievedContext),
    ))
      if (uri) this.emit(sourceEvent({ url: stringIn(uri), title: stringIn(title) }))
    const { promptTokenCount, candidatesTokenCount } = recordOf(event.usageMetadata)
    const usage = usageIn({ inputTokens: promptTokenCount, outputTokens: candidatesTokenCount })
    if (usage) this.emit({ type: 'usage', sessionId: rootId, usage })
    // A cut or filtered answer has its finish reason as an error code too.
    const isFailure = errorCode
      ? !/^(length|refusal|stop)$/.test(finishReasonOf(errorCode)) || errorCode.endsWith('Error')
      : errorMessage !== ''
    if (isFailure) this.ending = { kind: 'failed', code: errorCode || undefined, message: errorMessage || errorCode }
    else if (errorCode || finishReason) run.reason = errorCode || finishReason
  }

  private addFile({ data, fileUri, mimeType, displayName }: Record<string, unknown>): void {
    const mediaType = stringIn(mimeType, 'application/octet-stream')
    // Pydantic writes bytes in the URL-safe alphabet.
    const inline = `data:${mediaType};base64,${stringIn(data).replaceAll('-', '+').replaceAll('_', '/')}`
    this.emit(sourceEvent({ url: stringIn(fileUri, inline), title: stringIn(displayName), mediaType }))
  }

  protected onRunEnd(): void {
    const { run } = this
    const isWhole = this.closing !== 'broken' && run.agent !== undefined && run.drafts.size === 0
    this.endParallel(() => true)
    if (!this.ending && isWhole) this.conclude(run.reason)
    this.run = newRun()
  }
}
