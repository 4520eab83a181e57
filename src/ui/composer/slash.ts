import type { Command } from '../../backends/backend'

/** Expands a slash command, and throws if it cannot be used. Other text is unchanged, so a prompt can start with a path. */
export function expandCommand(text: string, commands: readonly Command[] = []): string {
  const [, name, rest = ''] = /^\/(\S+)\s*([^]*)$/.exec(text) ?? []
  const command = commands.find((it) => it.name === name)
  if (command?.problem) throw new Error(command.problem)
  if (!command?.template) return text
  const words = [...rest.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word)
  const fill = (_: string, place: string): string => (place === 'args' ? rest.trim() : (words[Number(place) - 1] ?? ''))
  return command.template.replace(/\{\{(args|\d+)\}\}/g, fill).trim() || text
}

/** The commands that start with the typed name, then those that contain it. There are none once the name is complete. */
export function completions<Named extends { name: string }>(text: string, commands: readonly Named[]): Named[] {
  const typed = /^\/(\S*)$/.exec(text)?.[1]?.toLowerCase()
  if (typed === undefined) return []
  const rank = ({ name }: Named): number =>
    name.toLowerCase() === typed ? 0 : name.toLowerCase().startsWith(typed) ? 1 : 2
  return commands.filter(({ name }) => name.toLowerCase().includes(typed)).sort((a, b) => rank(a) - rank(b))
}
