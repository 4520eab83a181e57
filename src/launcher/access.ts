import { createHash, randomBytes, timingSafeEqual } from 'node:crypto'
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import type { IncomingMessage } from 'node:http'
import { join } from 'node:path'

/** Release 1.0.0 made shorter tokens and put them in a cookie, which browsers still send to every port. They are replaced. */
const TOKEN = /^[\w-]{43,}$/

const digest = (text: string): Buffer => createHash('sha256').update(text).digest()

/** A token that another account could read or has planted is not a secret. Windows has no such modes. */
function isPrivate(file: string): boolean {
  const { uid, mode } = statSync(file)
  return !process.getuid || (uid === process.getuid() && (mode & 0o077) === 0)
}

/** The token is the same after a restart, so that open tabs reconnect. Deleting the file revokes it. */
export function storedToken(folder: string): string {
  const file = join(folder, 'token')
  try {
    const token = readFileSync(file, 'utf8').trim()
    if (TOKEN.test(token) && isPrivate(file)) return token
  } catch {
    // There is no token yet.
  }
  const token = randomBytes(32).toString('base64url')
  try {
    rmSync(file, { force: true })
    writeFileSync(file, token, { mode: 0o600, flag: 'wx' })
  } catch {
    // The folder cannot be written, so the token lasts for this run only.
  }
  return token
}

/** What the page sends in place of the token. It is of no use once this launch has ended. */
export function launchKey(launchId: string, token: string): string {
  return digest(`${launchId} ${token}`).toString('base64')
}

/** Only the Authorization header counts. A browser would send a cookie to every other port of this host too. */
export function hasKey({ headers }: IncomingMessage, keys: readonly string[]): boolean {
  const [, given = ''] = /^Bearer +(.*)/i.exec(headers.authorization ?? '') ?? []
  // Digests have one length, so the comparison takes the same time whatever was given.
  return keys.some((key) => timingSafeEqual(digest(given), digest(key)))
}
