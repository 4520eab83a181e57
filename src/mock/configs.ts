export type AgentConfig = {
  readonly id: string
  readonly description: string
  readonly agents: readonly string[]
  /** The first agent's slash commands. */
  readonly commands?: Readonly<Record<string, { description: string; instruction: string }>>
  /** The agents that have no toolset to start before each turn. */
  readonly toolless?: readonly string[]
}

export const CONFIGS: readonly AgentConfig[] = [
  {
    id: 'dev-team',
    description: 'A scripted lead with a coder, a researcher, an analyst and a reviewer',
    agents: ['root', 'coder', 'researcher', 'analyst', 'reviewer'],
    commands: {
      prune: {
        description: 'Delete merged branches',
        instruction: 'Delete the local branches that are already merged.',
      },
      fix: {
        description: 'Fix a failing test',
        instruction: 'The ${args[0]} test is failing. Find out why and fix it.',
      },
    },
  },
  { id: 'assistant', description: 'A scripted general assistant', agents: ['root'] },
]
