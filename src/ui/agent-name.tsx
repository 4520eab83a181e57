import type { ReactElement } from 'react'

const COLOURS = ['text-agent-1', 'text-agent-2', 'text-agent-3', 'text-agent-4']

/** The colour comes from the name, so an agent looks the same everywhere. */
function colourOf(name: string): string | undefined {
  if (name === 'root') return 'text-ink'
  let sum = 0
  for (let index = 0; index < name.length; index++) sum = (sum * 31 + name.charCodeAt(index)) % 9973
  return COLOURS[sum % COLOURS.length]
}

export function AgentName({ name }: { name: string }): ReactElement {
  return <bdi className={`font-semibold ${colourOf(name)}`}>{name}</bdi>
}
