const CREDENTIAL = /auth(?!.*(user|name))|(?<!idempotency-)key|token|secret|cookie|pass|session/i

/** A secret's characters as they are, or as any JSON writer escapes them. */
function spellingsOf(secret: string): string {
  return secret.replace(/[^a-z\d]/gi, (mark) => {
    const code = mark.charCodeAt(0).toString(16).padStart(4, '0')
    const anyCase = code.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)
    return `(?:\\\\u${anyCase}|\\\\?\\u${code})`
  })
}

export function hider(values: readonly string[], leastLength: number): (text: string) => string {
  const secrets = values
    .map((value) => value.replace(/^(Bearer|Basic)\s+/i, ''))
    .flatMap((value) => [value, ...value.split(/;\s*/).map((pair) => pair.replace(/^[\w-]+=(?=[^=])/, ''))])
    .filter(({ length }) => length >= leastLength)
    .sort((a, b) => b.length - a.length)
  const pattern = new RegExp(secrets.map(spellingsOf).join('|'), 'g')
  return (text) => (secrets.length > 0 ? text.replace(pattern, '[hidden]') : text)
}

/** For what an agent says and does. A short value, or that of an ordinary header, could be any word in it. */
export function contentHider(headers: Record<string, string> = {}): (text: string) => string {
  return hider(
    Object.entries(headers).flatMap(([name, value]) => (CREDENTIAL.test(name) ? value : [])),
    8,
  )
}

/** For an error, where a server is apt to repeat whichever header it disliked. */
export function errorHider(headers: Record<string, string> = {}): (text: string) => string {
  return hider(Object.values(headers), 4)
}
