import { PACE } from '../pace'
import type { Ask, Call, Turn } from '../scenario'
import { emit, emitHook, emitInSession } from './events'
import { playChild } from './play-child'
import { store } from './session'
import type { Stage } from './stage'
import type { AnnouncedCall } from './stream-turn'
import { toolDefinition } from './tool-definition'

type Branch = readonly Turn[] | undefined
type Result = { readonly text: string; readonly failed?: boolean; readonly meta?: unknown; readonly branch?: Branch }

/** Runs one turn's calls, and returns the turns that replace the rest of the script, if any call has some. */
export async function playCalls(stage: Stage, calls: readonly AnnouncedCall[]): Promise<Branch> {
  let lastPrompt: Promise<unknown> = Promise.resolve()

  async function play(announced: AnnouncedCall): Promise<Branch> {
    emitHook(stage, 'pre_tool_use')
    let denial: Result | undefined
    if (announced.call.approval) {
      const prompt = lastPrompt.then(() => confirm(stage, announced))
      lastPrompt = prompt
      denial = await prompt
    }
    const result = denial ?? (await execute(stage, announced))
    respond(stage, announced, result)
    return result.branch
  }

  const branches: Branch[] = []
  if (stage.host.shape === 'march') for (const call of calls) branches.push(await play(call))
  else branches.push(...(await Promise.all(calls.map(play))))
  return branches.find((branch) => branch !== undefined)
}

/** Returns the result of a call that may not run. */
async function confirm(stage: Stage, { call, wire }: AnnouncedCall): Promise<Result | undefined> {
  const root = stage.root.session
  if (root.toolsApproved || root.allowedTools.includes(call.name)) return undefined
  const deny = (text: string): Result => ({ text, failed: true, branch: call.ifRejected })

  emit(stage, 'tool_call_confirmation', { tool_call: wire, tool_definition: toolDefinition(call.name) })
  const reply = await stage.pacer.until(stage.asks?.nextResume())
  if (!reply) return deny(`Tool '${call.name}' requires user confirmation but the session is non-interactive.`)
  if (reply.confirmation === 'reject') {
    const reason = reply.reason?.trim()
    return deny(`The user rejected the tool call.${reason ? ` Reason: ${reason}` : ''}`)
  }
  if (reply.confirmation === 'approve-session') root.toolsApproved = true
  if (reply.confirmation === 'approve-tool') root.allowedTools.push(reply.tool_name || call.name)
  return undefined
}

async function execute(stage: Stage, { call, wire }: AnnouncedCall): Promise<Result> {
  const tool_definition = toolDefinition(call.name)
  emit(stage, 'tool_call', { tool_call: wire, tool_definition })
  let result: Result | undefined
  if (call.ask) result = await elicit(stage, call, call.ask)
  else if (call.child) result = await playChild(stage, call, call.child)
  if (result?.failed) return result

  const chunks = call.output ?? []
  const step = (call.ms ?? (result ? 0 : PACE.call)) / (chunks.length + 1)
  for (const output of chunks) {
    await stage.pacer.pause(step)
    emitHook(stage, 'tool_response_transform')
    emit(stage, 'tool_call_output', { tool_call_id: wire.id, tool_definition, output })
  }
  await stage.pacer.pause(step)
  await stage.pacer.until(call.hold?.())
  const printed = chunks.join('').trim() || (call.name === 'shell' ? '<no output>' : '')
  return { ...result, text: call.result ?? result?.text ?? printed, failed: call.error, meta: call.meta }
}

async function elicit(stage: Stage, call: Call, ask: Ask): Promise<Result> {
  const id = stage.host.newId()
  const request =
    'url' in ask
      ? { mode: 'url', url: ask.url }
      : { schema: ask.schema, meta: ask.title ? { 'cagent/title': ask.title } : undefined }
  emitInSession(stage, 'elicitation_request', { message: ask.message, elicitation_id: id, ...request })
  const { action, content } = (await stage.pacer.until(stage.asks?.elicit(id))) ?? { action: 'decline' }
  if (action !== 'accept') return { text: JSON.stringify({ action }), failed: true, branch: call.ifRejected }
  return { text: JSON.stringify({ action, content }), branch: call.ifAccepted?.(content ?? {}) }
}

function respond(stage: Stage, { call, wire }: AnnouncedCall, { text, failed, meta }: Result): void {
  const isError = failed || undefined
  emitHook(stage, 'tool_response_transform')
  emit(stage, 'tool_call_response', {
    tool_call_id: wire.id,
    tool_definition: toolDefinition(call.name),
    response: text,
    result: { output: text, isError, meta, images: failed ? undefined : call.images },
  })
  store(stage.session, stage.host.clock.now(), {
    agent_name: stage.speaker.agent,
    message: { role: 'tool', content: text.trim() ? text : '(no output)', tool_call_id: wire.id, is_error: isError },
  })
  emitInSession(stage, 'message_added')
}
