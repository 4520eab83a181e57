import { CREDENTIAL_NAME, isCredential, maskable } from '../backends/secrets'

export type Environment = Record<string, string | undefined>

/** Programs need these, and none is a secret, even where a header or an address uses it. */
const ORDINARY = /^(PATH|HOME|USER|USERNAME|LOGNAME|HOST|HOSTNAME|PORT|PWD|SHELL|LANG|TERM|TMPDIR)$/
/** Stricter than for a header, since SSH_AUTH_SOCK and SESSION_MANAGER are no secrets. */
export const SECRET_VARIABLE = /(KEY|TOKEN|SECRET|PASS|PASSWORD)$/i

const ABOUT_LOGIN = /auth|log.?in|sign.?in|api.?key|token|credential|\b40[13]\b/i

/** A long run of characters with a digit in it. Words, paths and host names rarely have one. */
const RANDOM = /(?=[\w-]*\d)[\w-]{16,}/g

/** Stricter than `RANDOM`, since a path also holds the names of models and deployments. */
const KEY_IN_PATH = /[\w-]*(?=[a-z]*\d)[a-z\d]{16,}[\w-]*/gi

/** Collects what the configuration and the command line use as credentials, to keep it from hooks, agents and logs. */
export class Credentials {
  readonly env: Environment
  private readonly names = new Set<string>()
  private readonly secrets = new Set<string>()

  constructor(env: Environment) {
    this.env = env
  }

  /** What to mask in every conversation. */
  get values(): string[] {
    return [...this.secrets]
  }

  addValue(value: string): void {
    for (const secret of maskable([value])) this.secrets.add(secret)
  }

  /** The variable is always withheld. Unless `isSecret` says so, its name or its look decides whether it is masked. */
  addVariable(name: string, isSecret = false): void {
    const value = this.env[name]
    if (!value || ORDINARY.test(name)) return
    this.names.add(name)
    if (isSecret || SECRET_VARIABLE.test(name) || (!/^[/~.]/.test(value) && value.match(RANDOM))) this.addValue(value)
  }

  /** `variables` are those that the value was made from. */
  addHeader(name: string, value: string, variables: readonly string[]): void {
    const isSecret = isCredential(name, value)
    if (isSecret) this.addValue(value)
    for (const variable of variables) this.addVariable(variable, isSecret)
  }

  /** Some APIs take their key in the query or the path. The rest of an address is no secret, and an agent may need it too. */
  addAddress(url: string, variables: readonly string[]): void {
    for (const [name, value] of new URL(url).searchParams) if (CREDENTIAL_NAME.test(name)) this.addValue(value)
    const inPath = new URL(url).pathname.match(KEY_IN_PATH) ?? []
    for (const name of variables) {
      const keys = inPath.filter((key) => this.env[name]?.includes(key))
      for (const key of keys) this.addValue(key)
      if (keys.length > 0) this.addVariable(name)
      else this.addIfNamedAsSecret(name)
    }
  }

  /** For a variable that may well be an ordinary setting, so that only its name can make it a credential. */
  addIfNamedAsSecret(name: string): void {
    if (SECRET_VARIABLE.test(name)) this.addVariable(name)
  }

  /**
   * The changes to the launcher's environment for a program that asks for `own`. A withheld variable is undefined. A
   * variable with a credential's value is withheld too, since the shell may have expanded it before Upshot saw it.
   */
  environmentFor(own: Environment = {}): Environment {
    const withheld = Object.entries(this.env).filter(
      ([name, value = '']) => this.names.has(name) || (this.secrets.has(value.trim()) && !ORDINARY.test(name)),
    )
    return { ...Object.fromEntries(withheld.map(([name]) => [name, undefined])), ...own }
  }
}

export function withheldIn(env: Environment = {}): string[] {
  return Object.keys(env).filter((name) => env[name] === undefined)
}

/** Whether a program's error could follow from the lack of one of these variables. */
export function mayLack(withheld: readonly string[], error: string): boolean {
  return withheld.some((name) => error.includes(name) || ABOUT_LOGIN.test(error))
}

export type Expanded = { text: string; variables: string[]; unset?: string }

/** Replaces each `${NAME}` with its value. */
export function expandVariables(template: string, env: Environment): Expanded {
  const variables = [...template.matchAll(/\$\{(\w+)\}/g)].map(([, name = '']) => name)
  const text = template.replace(/\$\{(\w+)\}/g, (_, name: string) => env[name] ?? '')
  return { text, variables, unset: variables.find((name) => !env[name]) }
}
