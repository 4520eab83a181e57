import { BackendError } from './backend'

/** Turns what a person typed into a base URL with no trailing slash. */
export function parseAddress(input: string): string {
  const typed = input.trim()
  const full = /^[a-z][\w+.-]*:\/\//i.test(typed) ? typed : `http://${typed.replace(/^:/, '127.0.0.1:')}`
  const url = URL.canParse(full) ? new URL(full) : undefined
  if (/:\/\/[^/]*@/.test(full)) {
    throw new BackendError('bad_address', 'The address holds a user name or password. Give the token separately.')
  }
  if (!url || !/^https?:$/.test(url.protocol) || /^\d+$/.test(typed)) {
    throw new BackendError('bad_address', `"${typed}" is not an HTTP address. Use one like http://127.0.0.1:8080.`)
  }
  return url.origin + url.pathname.replace(/\/+$/, '')
}
