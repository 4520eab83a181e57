/** Matches the name of a header, a query parameter or a variable that holds a credential. */
export const CREDENTIAL_NAME = /auth(?!.*(user|name))|(?<!idempotency-)key|token|secret|cookie|pass|session/i

/** A header such as `X-Session-Env` can also hold an ordinary word, which is not treated as a secret. */
export function isCredential(name: string, value: string): boolean {
  return CREDENTIAL_NAME.test(name.replace(/session/i, '')) || (CREDENTIAL_NAME.test(name) && /\d|.{20}/.test(value))
}

/** A secret's characters as they are, or as any JSON writer escapes them. */
function spellingsOf(secret: string): string {
  return secret.replace(/[^a-z\d]/gi, (mark) => {
    const code = mark.charCodeAt(0).toString(16).padStart(4, '0')
    const anyCase = code.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)
    return `(?:\\\\u${anyCase}|\\\\?\\u${code})`
  })
}

export const HIDDEN = '[hidden]'

/** The secret parts of header values, longest first: a value without its scheme, and each value of a cookie. */
export function secretsIn(values: readonly string[], leastLength: number): string[] {
  return values
    .map((value) => value.replace(/^(Bearer|Basic)\s+/i, ''))
    .flatMap((value) => [value, ...value.split(/;\s*/).map((pair) => pair.replace(/^[\w-]+=(?=[^=])/, ''))])
    .filter(({ length }) => length >= leastLength)
    .sort((a, b) => b.length - a.length)
}

/** Placeholder keys for local servers that require a key but do not check it. */
const PLACEHOLDER =
  /^(lm-?studio|llama-?cpp|localhost|not?[-_](needed|used|required|key)|anything|whatever|placeholder|password|changeme|undefined)$/i

/** The credentials that are long enough to redact from agent output. A short one could match an ordinary word. */
export function maskable(values: readonly string[]): string[] {
  const secrets = secretsIn(
    values.map((value) => value.trim()),
    6,
  )
  return secrets.filter((secret) => !/^[a-z]{6,7}$/i.test(secret) && !PLACEHOLDER.test(secret))
}

export function hider(values: readonly string[], leastLength: number): (text: string) => string {
  const secrets = secretsIn(values, leastLength)
  const pattern = new RegExp(secrets.map(spellingsOf).join('|'), 'g')
  return (text) => (secrets.length > 0 ? text.replace(pattern, HIDDEN) : text)
}

/** Redacts agent output. Short values and ordinary headers are skipped, since they could match ordinary words. */
export function contentHider(headers: Record<string, string> = {}): (text: string) => string {
  const values = Object.entries(headers).flatMap(([name, value]) => (isCredential(name, value) ? value : []))
  return hider(maskable(values), 1)
}

/** Redacts an error, in which a server may echo any header that it rejected. */
export function errorHider(headers: Record<string, string> = {}): (text: string) => string {
  return hider(Object.values(headers), 4)
}

/** Whether two texts agree before the first and after the last secret that either has hidden. */
export function sameButForHidden(one: string, other: string): boolean {
  const fits = (masked: string, text: string): boolean =>
    masked.includes(HIDDEN) &&
    text.startsWith(masked.slice(0, masked.indexOf(HIDDEN))) &&
    text.endsWith(masked.slice(masked.lastIndexOf(HIDDEN) + HIDDEN.length))
  return one === other || fits(one, other) || fits(other, one)
}
