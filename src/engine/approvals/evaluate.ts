import type { Action } from '../../transcript/action'
import type { RuleLists } from '../api/contract'
import { allowedBy, narrowestRules } from './allowing'
import { matchGuard } from './guarding'
import type { Place } from './path-patterns'
import { isAbout, parseRule, type Rule } from './rule'

/** `isUnsure` marks a deny or ask rule that might match, where the call does not show enough to tell. */
export type RuleVerdict = { kind: 'deny' | 'ask' | 'allow'; rule: string; isUnsure?: true }

/** A stored rule that someone has edited into nonsense allows nothing. The configuration's rules are checked at the start. */
function parsed(texts: readonly string[]): Rule[] {
  return texts.flatMap((text) => {
    try {
      return parseRule(text)
    } catch {
      return []
    }
  })
}

/** Deny wins over ask, and ask over allow. Undefined if no rule settles the call. */
export function evaluate(lists: RuleLists, action: Action, place: Place): RuleVerdict | undefined {
  const guards = (['deny', 'ask'] as const).flatMap((kind) =>
    parsed(lists[kind]).map((rule) => ({ kind, rule: rule.text, match: matchGuard(rule, action, place) })),
  )
  const sure = guards.find(({ match }) => match === 'yes')
  if (sure) return { kind: sure.kind, rule: sure.rule }
  const unsure = guards.find(({ match }) => match === 'maybe')
  if (unsure) return { kind: 'ask', rule: unsure.rule, isUnsure: true }
  const used = allowedBy(parsed(lists.allow), action, place)
  return used && { kind: 'allow', rule: used.map(({ text }) => text).join(', ') }
}

/** The narrowest rules that would allow this call. Empty if no rule can. */
export function suggestRules(lists: RuleLists, action: Action, place: Place, forGood: boolean): string[] {
  const rules = narrowestRules(parsed(lists.allow), action, place, forGood)
  return evaluate({ ...lists, allow: [...lists.allow, ...rules] }, action, place)?.kind === 'allow' ? rules : []
}

/** Whether a deny or ask rule could match another call to this tool. */
export function isGuarded({ deny, ask }: RuleLists, action: Action): boolean {
  return parsed([...deny, ...ask]).some((rule) => isAbout(rule, action))
}
