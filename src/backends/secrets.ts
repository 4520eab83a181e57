const CREDENTIAL = /auth|key|token|secret|cookie|pass/i
/** A shorter value could be any ordinary word, so it is hidden only in errors. */
const DISTINCT_LENGTH = 8

/** Returns a function that hides the credentials among `headers`, which a server or a tool may well repeat. */
export function hiderOf(headers: Record<string, string> = {}, leastLength = DISTINCT_LENGTH): (text: string) => string {
  const secrets = Object.entries(headers)
    .filter(([name]) => CREDENTIAL.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic)\s+/i, ''))
    .filter((value) => value.length >= leastLength)
    .flatMap((value) => [JSON.stringify(value).slice(1, -1), value])
  return (text) => secrets.reduce((next, secret) => next.replaceAll(secret, '[hidden]'), text)
}
