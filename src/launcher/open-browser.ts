import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { tell } from './terminal'

/**
 * Every account can read a command line, and the address holds the token. So the browser is given a file that only
 * this account can read, and the file redirects to the address.
 */
export function writeRedirectFile(address: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'upshot-open-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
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
