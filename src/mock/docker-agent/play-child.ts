import { createPacer } from '../pace'
import type { Call, Child } from '../scenario'
import { emit, emitAgentInfo, emitTeam } from './events'
import { createSession, store } from './session'
import { rawSession } from './session-json'
import type { Stage } from './stage'

type ChildResult = { readonly text: string; readonly failed?: boolean }

const PROCEED = 'Please proceed.'

export async function playChild(parent: Stage, call: Call, child: Child): Promise<ChildResult> {
  if (call.name === 'run_background_agent') return startInBackground(parent, call, child)
  if (call.name === 'run_skill') {
    const name = argument(call, 'name')
    const opening = `Use the following skill.\n\nUser's request: ${argument(call, 'task')}\n\n<skill name="${name}">\n</skill>`
    return playInForeground(parent, childStage(parent, child, `Skill: ${name}`, opening), child)
  }
  const stage = childStage(parent, child, 'Transferred task', PROCEED)
  emitSwitch(parent, stage, true)
  const result = await playInForeground(parent, stage, child)
  emitSwitch(stage, parent, false)
  return result
}

async function playInForeground(parent: Stage, stage: Stage, child: Child): Promise<ChildResult> {
  emitTeam(stage)
  const { text, failure } = await stage.play(stage, child.turns)
  if (failure === undefined || parent.host.shape !== 'march') {
    parent.session.items.push({ sub_session: stage.session })
    emit(parent, 'sub_session_completed', {
      parent_session_id: parent.session.id,
      sub_session: rawSession(stage.session, 'child'),
    })
  }
  return failure === undefined ? { text } : { text: `Error calling tool: ${failure}`, failed: true }
}

function startInBackground(parent: Stage, call: Call, child: Child): ChildResult {
  const { host, root } = parent
  const stage: Stage = {
    ...childStage(parent, child, 'Background agent task', PROCEED),
    pacer: createPacer(host.clock, host.speed, root.lifetime.signal),
    asks: undefined,
    send: () => {},
  }
  stage.play(stage, child.turns).then(
    () => parent.session.items.push({ sub_session: stage.session }),
    // A background child has no stream to report a failure to.
    () => {},
  )
  const task = argument(call, 'task')
  return {
    text: `Background agent task started with ID: agent_task_${host.newId()}\nAgent: ${child.agent}\nTask: ${task}`,
  }
}

function childStage(parent: Stage, child: Child, title: string, opening: string): Stage {
  const now = parent.host.clock.now()
  const session = createSession({ id: parent.host.newId(), createdAt: now, title })
  store(session, now, { agent_name: '', message: { role: 'system', content: `You are ${child.agent}.` } })
  store(session, now, { agent_name: '', message: { role: 'user', content: opening }, implicit: true })
  return { ...parent, session, speaker: { agent: child.agent } }
}

function emitSwitch(from: Stage, to: Stage, switching: boolean): void {
  emit(to, 'agent_switching', { switching, from_agent: from.speaker.agent, to_agent: to.speaker.agent })
  emitAgentInfo(to)
}

function argument({ args }: Call, name: string): string {
  const value: unknown = typeof args === 'string' ? undefined : Reflect.get(args, name)
  return typeof value === 'string' ? value : ''
}
