import { createHash } from 'node:crypto'
import { matchesWildcard, parseWildcard } from '../engine/approvals/wildcards'

/**
 * A person is their email address, in lower case. Undefined unless the text is one address in ASCII, since another
 * script's letter can turn into an ASCII one when its case changes.
 */
export function emailIn(text: unknown): string | undefined {
  const isEmail = typeof text === 'string' && text.length <= 254 && /^[\w.!#$%&'*+/=?^`{|}~-]+@[a-z\d.-]+$/i.test(text)
  return isEmail ? text.toLowerCase() : undefined
}

export function isListed(patterns: readonly string[], email: string): boolean {
  return patterns.some((pattern) => matchesWildcard(parseWildcard(pattern), email))
}

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex')
}

/** Names a person where an address cannot stand: in a path, a container's name or the log. */
export function personId(email: string): string {
  return sha256(email).slice(0, 32)
}
