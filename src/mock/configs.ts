export type AgentConfig = {
  readonly id: string
  readonly description: string
  readonly agents: readonly string[]
  /** The agents that have no toolset to start before each turn. */
  readonly toolless?: readonly string[]
}

export const CONFIGS: readonly AgentConfig[] = [
  {
    id: 'dev-team',
    description: 'A scripted lead with a coder, a researcher, an analyst and a reviewer',
    agents: ['root', 'coder', 'researcher', 'analyst', 'reviewer'],
  },
  { id: 'assistant', description: 'A scripted general assistant', agents: ['root'] },
]
