import type { Action } from '../../transcript/action'
import type { RuleLists } from '../api/contract'
import { RULES } from '../storage/paths'
import { readJsonFile, type Store } from '../storage/store'
import type { RuleVerdict } from './evaluate'
import type { Disk, Place } from './path-patterns'

export const NO_RULES: RuleLists = { allow: [], ask: [], deny: [] }

/** A conversation, as far as rules care. `isLocal` says that its agent works on this machine. */
export type Scope = { rules?: readonly string[]; cwd?: string; isLocal: boolean }

/** The shell parser is large, so it is loaded only once there is a rule or a call to offer one for. */
let evaluator: typeof import('./evaluate') | undefined

/** The approval rules: those of the configuration, and those that the person has made on the page. */
export class Permissions {
  readonly configured: RuleLists
  private readonly store: Store
  private readonly disk?: Disk
  /** Shared with every copy that `with` makes. */
  private readonly saved: { allow: readonly string[]; writing: Promise<unknown> }

  constructor(
    configured: RuleLists,
    store: Store,
    disk?: Disk,
    saved: Permissions['saved'] = { allow: [], writing: Promise.resolve() },
  ) {
    this.configured = configured
    this.store = store
    this.disk = disk
    this.saved = saved
  }

  /** For a run with a configuration of its own. These deny and ask rules still bind it. */
  with({ allow, ask, deny }: RuleLists, disk = this.disk): Permissions {
    const { configured, store, saved } = this
    return new Permissions(
      { allow, ask: [...configured.ask, ...ask], deny: [...configured.deny, ...deny] },
      store,
      disk,
      saved,
    )
  }

  /** The allow rules that the person has made for good. Another tab's engine may have changed them. */
  async readSaved(): Promise<readonly string[]> {
    const { allow } = (await readJsonFile<{ allow?: unknown }>(this.store, RULES)) ?? {}
    this.saved.allow = Array.isArray(allow) ? allow.filter((rule) => typeof rule === 'string') : []
    return this.saved.allow
  }

  changeSaved(change: (rules: readonly string[]) => string[]): Promise<void> {
    const write = async (): Promise<void> => {
      const allow = [...new Set(change(await this.readSaved()))]
      await this.store.write(RULES, `${JSON.stringify({ allow }, null, 2)}\n`)
      this.saved.allow = allow
    }
    const written = this.saved.writing.then(write)
    this.saved.writing = written.catch(() => {})
    return written
  }

  /** Call it before a request, so that `judge` can answer in the same step in which an ask arrives. */
  async prepare(rules: readonly string[] = []): Promise<void> {
    const { allow, ask, deny } = this.configured
    if ([allow, ask, deny, rules, await this.readSaved()].flat().length > 0) evaluator ??= await import('./evaluate')
  }

  private listsFor({ rules = [] }: Scope): RuleLists {
    return { ...this.configured, allow: [...this.configured.allow, ...this.saved.allow, ...rules] }
  }

  private placeOf({ cwd, isLocal }: Scope): Place {
    return { folder: cwd, disk: cwd && isLocal && this.disk?.isFolder(cwd) ? this.disk : undefined }
  }

  judge(action: Action, scope: Scope): RuleVerdict | undefined {
    return evaluator?.evaluate(this.listsFor(scope), action, this.placeOf(scope))
  }

  isGuarded(action: Action): boolean {
    return evaluator?.isGuarded(this.configured, action) ?? false
  }

  /** A rule that is made for good must also stand without the conversation's own rules. */
  async suggest(action: Action, scope: Scope, forGood: boolean): Promise<string[]> {
    evaluator ??= await import('./evaluate')
    const lists = this.listsFor(forGood ? { ...scope, rules: [] } : scope)
    return evaluator.suggestRules(lists, action, this.placeOf(scope), forGood)
  }
}
