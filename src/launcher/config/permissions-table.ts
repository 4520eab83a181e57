import type { RuleLists } from '../../engine/api/contract'
import { parseRule } from '../../engine/approvals/rule'
import { meantBy } from '../meant-by'
import { isTable, type Reading } from './reading'
import { TableReader } from './table-reader'

const FAMILIES = ['shell', 'read', 'edit', 'fetch']

/** A mistake in a deny rule would let calls through unnoticed, so each mistake stops the start. */
export function readPermissions(reading: Reading, table: unknown = {}): RuleLists {
  if (!isTable(table))
    return reading.fail(
      { key: 'permissions' },
      'the rules go under a line that reads [permissions], in single brackets.',
    )
  const reader = new TableReader(reading, table, {})
  reader.allowOnly(['allow', 'ask', 'deny'])
  function readList(key: keyof RuleLists, list: unknown = []): string[] {
    if (!Array.isArray(list) || !list.every((rule) => typeof rule === 'string'))
      return reader.fail(key, `"${key}" must be a list of rules in quotes, such as ["read", "shell(git status)"].`)
    for (const rule of list) {
      try {
        parseRule(rule)
      } catch (error) {
        const meant = meantBy(/^[^\s(]*/.exec(rule)?.[0] ?? '', FAMILIES)
        const hint = meant && !rule.startsWith(`${meant}(`) ? ` Did you mean ${meant}(…)?` : ''
        reader.fail(key, `the rule "${rule}" cannot be read: ${(error as Error).message}.${hint}`)
      }
      if (/^(shell|bash)\(.*:\*\)$/i.test(rule))
        reading.warn(
          { key },
          `the rule "${rule}" needs a colon in the command. To match any arguments, end it with " *".`,
        )
    }
    return list.map((rule) => rule.trim())
  }
  return { allow: readList('allow', table.allow), ask: readList('ask', table.ask), deny: readList('deny', table.deny) }
}
