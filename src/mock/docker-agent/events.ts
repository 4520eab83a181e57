import type { Stage } from './stage'
import { TOOL_COUNT } from './tool-definition'

export const MODEL = { provider: 'mock', name: 'scripted', ref: 'mock/scripted', spare: 'mock/spare' } as const

/** Go's zero time, on the events that the real server never stamps. */
const NO_TIME = '0001-01-01T00:00:00Z'

export function emit(stage: Stage, type: string, fields: object = {}): void {
  const timestamp = new Date(stage.host.clock.now()).toISOString()
  stage.send({ agent_name: stage.speaker.agent, timestamp, type, ...fields })
}

export function emitInSession(stage: Stage, type: string, fields: object = {}): void {
  emit(stage, type, { session_id: stage.session.id, ...fields })
}

export function emitUnstamped(stage: Stage, type: string, fields: object): void {
  stage.send({ timestamp: NO_TIME, type, ...fields })
}

export function describeAgent(name: string): string {
  return `The scripted ${name} agent`
}

export function emitAgentInfo(stage: Stage, model: string = MODEL.ref): void {
  emit(stage, 'agent_info', { model, description: describeAgent(stage.speaker.agent) })
}

export function emitToolsets(stage: Stage): void {
  const toolless = stage.config.toolless?.includes(stage.speaker.agent)
  if (!toolless) {
    emit(stage, 'mcp_init_started')
    emit(stage, 'mcp_init_finished')
  }
  emit(stage, 'toolset_info', { available_tools: toolless ? 0 : TOOL_COUNT, loading: false })
}

export function emitTeam(stage: Stage): void {
  emit(stage, 'team_info', {
    available_agents: stage.config.agents.map((name) => ({
      name,
      description: describeAgent(name),
      provider: MODEL.provider,
      model: MODEL.name,
    })),
    current_agent: stage.speaker.agent,
  })
  emitToolsets(stage)
}

export function emitHook(stage: Stage, hook: 'pre_tool_use' | 'tool_response_transform' | 'stop'): void {
  emitInSession(stage, 'hook_started', { hook_event: hook })
  emitInSession(stage, 'hook_finished', { hook_event: hook, duration_ms: 0, allowed: true })
}
