import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { tell } from './terminal'

const KEPT_MS = 120_000

/**
 * Every account can read a command line, and the address holds the token. So the browser is given a file that only
 * this account can read, and the file redirects to the address.
 */
export function writeRedirectFile(address: string): string {
  // A browser that is a Snap, as on Ubuntu, sees the home folder but has a temporary folder of its own.
  const parent = existsSync(join(homedir(), 'snap')) ? homedir() : tmpdir()
  const folder = mkdtempSync(join(parent, 'upshot-open-'))
  const remove = (): void => rmSync(folder, { recursive: true, force: true })
  process.on('exit', remove)
  setTimeout(remove, KEPT_MS).unref()
  const file = join(folder, 'upshot.html')
  const page = `<!doctype html><title>Upshot</title><meta http-equiv="refresh" content="0;url=${address}"><a href="${address}">Open Upshot</a>`
  writeFileSync(file, page, { mode: 0o600 })
  return file
}

export async function openBrowser(address: string): Promise<void> {
  tell('If no browser shows the chat, open the address above.')
  try {
    const { default: open } = await import('open')
    const browser = await open(writeRedirectFile(address))
    browser.on('error', () => {})
  } catch {
    // The line above already says what to do.
  }
}
