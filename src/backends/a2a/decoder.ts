import type { Ask } from '../../transcript/events'
import { parseJson } from '../../transcript/limits'
import { answerAdkCall, startAdkCall } from '../adk/calls'
import { Decoder, type DecoderOptions } from '../decoder'
import { messageIn, printed, recordOf, recordsIn, stringIn, usageIn } from '../fields'
import type { Seen } from '../seen'
import { sourceEvent } from '../source'
import { isFromUser, type Parts, type Payload, partsIn, payloadIn, stateOf } from './wire'

type Json = Record<string, unknown>

/** The ids of the asks that are answered with a text start with this. The others are ADK's own. */
export const TEXT_ASK = 'input:'

type Run = {
  agent?: string
  bookmark?: string
  hasTask?: true
  /** The open turn's text as it was sent, and whether it is made of status messages or of artifacts. */
  open?: { id: string; text: string; isCommentary: boolean; messageId?: string }
  turnCount: number
  /** The texts of the artifacts since the last call, by id. */
  artifacts: Map<string, string>
  /** Each message that has been read, by its id and text. A task's snapshot repeats them. */
  read: Set<string>
  adkAsks: Map<string, Ask>
}

const newRun = (): Run => ({ turnCount: 0, artifacts: new Map(), read: new Set(), adkAsks: new Map() })

/** Separate artifacts are a paragraph each, unless their own white space already joins them. */
function joinArtifacts(texts: Iterable<string>): string {
  return [...texts].reduce(
    (all, text) => (/\S/.test(all.slice(-1)) && /^\S/.test(text) ? `${all}\n\n${text}` : all + text),
    '',
  )
}

/** A task's status messages are activity, and its artifacts are the answer. */
export class A2aDecoder extends Decoder {
  private run = newRun()
  private readonly isRecording: boolean
  private readonly seen?: Seen

  /** With `seen`, the first frame is a snapshot of a task whose start has already been shown. */
  constructor(options: DecoderOptions & { seen?: Seen }) {
    super(options)
    this.isRecording = options.rootId === undefined
    const { open } = (this.seen = options.seen) ?? {}
    if (!open?.text) return
    this.run.open = { id: 'seen', text: open.text, isCommentary: open.isCommentary === true }
    this.reopenTurn(open.text, 'seen')
  }

  protected read(data: string): void {
    const json = recordOf(parseJson(data))
    if (json.error) {
      this.ending = { kind: 'failed', message: messageIn(json.error) ?? data }
      return
    }
    const payload = payloadIn(recordOf(json.result ?? json))
    if (!payload) return this.onViolation('A frame holds no task, message or update.')
    if (this.over || (this.isRecording && payload.kind === 'task' && this.ending && !this.run.hasTask)) this.endRun()
    const { kind, body } = payload
    const metadata = recordOf(body.metadata)
    this.announce(payload, stringIn(metadata.adk_author))
    if (kind === 'artifact') this.addArtifact(recordOf(body.artifact), body.append === true, metadata)
    else if (kind === 'message') this.addLoneMessage(body)
    else {
      this.run.hasTask = true
      if (kind === 'task') this.addSnapshot(body)
      this.setStatus(recordOf(body.status), metadata, payload.taskId)
      // A server may open the stream of a reply with the task as it stood, still asking.
      this.over = this.ending !== undefined && kind === 'status'
    }
    const { promptTokenCount, candidatesTokenCount } = recordOf(kind === 'status' && metadata.adk_usage_metadata)
    const usage = usageIn({ inputTokens: promptTokenCount, outputTokens: candidatesTokenCount })
    if (usage) this.emit({ type: 'usage', sessionId: this.rootId, usage })
  }

  private announce({ taskId, contextId }: Payload, agent: string): void {
    const { run } = this
    if (run.agent === undefined && this.isRecording) this.rootId = contextId
    if (run.agent === undefined || (agent && agent !== run.agent))
      this.emit({ type: 'session', id: this.rootId, agent: (run.agent = agent) })
    if (this.isRecording || run.hasTask || !(taskId || contextId)) return
    const value = JSON.stringify({ taskId, contextId })
    if (value !== run.bookmark) this.emit({ type: 'bookmark', value: (run.bookmark = value) })
  }

  /** With no task, a message is the whole answer. */
  private addLoneMessage(message: Json): void {
    if (isFromUser(message)) return
    this.addMessage(message, {}, !this.run.hasTask)
    if (!this.run.hasTask) this.ending = { kind: 'done' }
  }

  private addSnapshot({ history, artifacts, status }: Json): void {
    const messages = recordsIn(history)
    const { messageId: latestId } = recordOf(recordOf(status).message)
    for (const message of messages.slice(messages.findLastIndex(isFromUser) + 1))
      if (message.messageId !== latestId && !this.wasSeen(message)) this.addMessage(message, {}, false)
    if (this.wasSeen(recordOf(status).message) && stateOf(status) === 'working')
      this.isNew(recordOf(recordOf(status).message))
    const all = recordsIn(artifacts)
    // Set first, so that the text is compared with what has been shown only once it is complete.
    for (const artifact of all) this.run.artifacts.set(stringIn(artifact.artifactId), partsIn(artifact).text)
    for (const artifact of all) this.addArtifact(artifact, false, {})
  }

  private wasSeen(message: unknown): boolean {
    const { text, calls, results } = partsIn(message)
    const { seen } = this
    return (
      seen !== undefined &&
      results.length === 0 &&
      seen.texts.includes(text) &&
      calls.every((it) => seen.callIds.has(stringIn(recordOf(it).id)))
    )
  }

  /** Records the message as read, and returns whether it was new. */
  private isNew(message: Json): boolean {
    const { read } = this.run
    const { size } = read
    return !message.messageId || read.add(JSON.stringify([message.messageId, message.parts])).size > size
  }

  private addMessage(message: Json, metadata: Json, isAnswer: boolean): void {
    if (isFromUser(message) || !this.isNew(message)) return
    const parts = partsIn(message)
    this.addResults(parts, metadata)
    const messageId = stringIn(message.messageId)
    const { open, artifacts } = this.run
    // Some agents send each token as a message, and then the whole text once more.
    const continues =
      open &&
      open.isCommentary !== isAnswer &&
      (open.messageId === messageId || /^[\s,.!?;:]/.test(parts.text) || open.text.endsWith(' '))
    if (/\S/.test(joinArtifacts(artifacts.values()))) {
      if (parts.text.trim() && parts.text !== open?.text)
        this.emit({ type: 'notice', level: 'info', text: parts.text, sessionId: this.rootId })
    } else if (parts.text)
      this.show(
        continues && !parts.text.startsWith(open.text) ? open.text + parts.text : parts.text,
        !isAnswer,
        messageId,
      )
    this.addRest(parts, 'data')
  }

  private addArtifact(artifact: Json, appends: boolean, metadata: Json): void {
    const { artifacts } = this.run
    const [id, parts] = [stringIn(artifact.artifactId), partsIn(artifact)]
    this.addResults(parts, metadata)
    artifacts.set(id, (appends ? (artifacts.get(id) ?? '') : '') + parts.text)
    const text = joinArtifacts(artifacts.values())
    if (text) this.show(text, false, undefined, true)
    this.addRest(parts, stringIn(artifact.name, 'data'), appends ? undefined : id)
  }

  /** Makes `text` the root's latest text. If it only extends the open turn's, that turn goes on. */
  private show(text: string, isCommentary: boolean, messageId?: string, replaces = false): void {
    const { run, turns, rootId, seen } = this
    let { open } = run
    const isSameText =
      open && text.startsWith(open.text) && (open.isCommentary === isCommentary || text.trim() === open.text.trim())
    if (open && !isSameText && replaces && !open.isCommentary) {
      open.text = text
      return turns.takeStored(rootId, { id: open.id, text }, [])
    }
    const wasCommentary = isSameText ? open?.isCommentary : false
    if (!open || !isSameText) {
      if (seen?.endsOnCall && !turns.of(rootId)) this.emit({ type: 'finish', sessionId: rootId, reason: 'tool_calls' })
      if (seen) seen.endsOnCall = false
      if (turns.hasCalls(rootId) || turns.textOf(rootId)) turns.finish(rootId)
      open = run.open = { id: `text-${++run.turnCount}`, text: '', isCommentary }
    }
    turns.append('text', rootId, text.slice(open.text.length), open.id)
    Object.assign(open, { text, isCommentary, messageId })
    if (isCommentary === wasCommentary) return
    turns.flush(rootId)
    this.emit({ type: 'phase', sessionId: rootId, isCommentary })
  }

  private addResults({ results, thought }: Parts, metadata: Json): void {
    const { run, turns } = this
    for (const result of results) {
      const settled = answerAdkCall(turns, result, metadata.adk_actions)
      for (const { id, callId } of run.adkAsks.values())
        if (settled === id || settled === callId) run.adkAsks.delete(id)
    }
    turns.say('reasoning', this.rootId, thought)
  }

  private addRest({ calls, files, data }: Parts, name: string, id?: string): void {
    const { run, turns, rootId } = this
    for (const call of calls) {
      const ask = startAdkCall(turns, rootId, call, run.agent || undefined)
      if (ask) run.adkAsks.set(ask.id, ask)
      // What was written before a call is narration, also in an artifact.
      run.open = undefined
      run.artifacts.clear()
    }
    for (const file of files) this.emit(sourceEvent(file))
    for (const [index, value] of data.entries()) this.emit({ type: 'data', name, id: id && `${id}:${index}`, value })
  }

  private setStatus(status: Json, metadata: Json, taskId: string): void {
    const { run, rootId } = this
    const [state, message] = [stateOf(status), recordOf(status.message)]
    const parts = partsIn(message)
    this.ending = undefined
    this.asks = []
    if (state === 'failed' || state === 'rejected') {
      const usual = state === 'failed' ? undefined : 'The agent rejected the task.'
      this.ending = {
        kind: 'failed',
        code: state === 'failed' ? undefined : 'task_rejected',
        message: parts.text || usual,
      }
    } else if (/^cancell?ed$/.test(state))
      this.ending = { kind: 'cancelled', message: parts.text || 'The server ended the task.' }
    else if (state === 'input-required' || state === 'auth-required') {
      this.addRest({ ...parts, data: [] }, 'data')
      const usual = state === 'auth-required' ? 'The agent needs you to sign in.' : 'The agent needs more input.'
      const words = [parts.text, ...parts.data.map(printed)].filter(Boolean).join('\n\n') || usual
      const question: Ask = {
        kind: 'form',
        id: TEXT_ASK + stringIn(message.messageId, taskId),
        sessionId: rootId,
        message: words,
      }
      this.asks = run.adkAsks.size > 0 ? [...run.adkAsks.values()] : [question]
      this.ending = { kind: 'done' }
    } else {
      this.addMessage(message, metadata, state === 'completed')
      if (state !== 'completed') return
      // With no artifact and no closing message, the last status message is all that the agent has to say.
      if (run.open?.isCommentary) this.show(run.open.text, false)
      this.conclude('stop', stringIn(status.state))
    }
  }

  protected onRunEnd(): void {
    if (this.ending?.kind === 'done') this.conclude('stop')
    this.run = newRun()
  }
}
