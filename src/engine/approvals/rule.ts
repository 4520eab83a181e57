import { type Action, type Family, familyOfName } from '../../transcript/action'
import { parseShellPattern } from './shell-patterns'
import { matchesWildcard, parseWildcard } from './wildcards'

const FAMILIES: readonly string[] = ['shell', 'read', 'edit', 'fetch'] satisfies Family[]

/** `name` is a family or a tool's own name. `pattern` is what stands in the brackets. */
export type Rule = { text: string; name: string; pattern?: string }

/** Throws an error that says what is wrong with the rule. */
export function parseRule(text: string): Rule {
  const [, name, given] = /^([^\s()]+)\s*(?:\((.*)\))?$/s.exec(text.trim()) ?? []
  if (name === undefined)
    throw new Error('it must be a name, or a name and a pattern in brackets, as in shell(git status)')
  if (given === undefined) return { text, name }
  const [pattern, family] = [given.trim(), familyOfName(name)]
  if (!family)
    throw new Error(`Upshot does not know the arguments of ${name}. Only ${FAMILIES.join(', ')} take a pattern`)
  if (!pattern) throw new Error('its brackets are empty')
  if (family === 'shell') parseShellPattern(pattern)
  else if (/(?<!\\)\{.*,.*\}/.test(pattern))
    throw new Error('the only wildcards are * and **. Write a rule for each name')
  return { text, name, pattern }
}

/** Whether the rule is about this kind of call, whatever its pattern says. */
export function isAbout({ name }: Rule, { tool, family }: Action): boolean {
  return FAMILIES.includes(name) ? name === family : matchesWildcard(parseWildcard(name), tool)
}
