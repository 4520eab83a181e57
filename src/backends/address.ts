import { BackendError } from './backend'

const SECRET_PARAMETER = /(key|token|secret|password|signature)$|^(code|sig|auth|authorization)$/i

/** Turns what a person typed into a base URL with no trailing slash, and its query. */
export function parseAddress(input: string): string {
  const typed = input.trim()
  const full = /^[a-z][\w+.-]*:\/\//i.test(typed) ? typed : `http://${typed.replace(/^:/, '127.0.0.1:')}`
  const url = URL.canParse(full) ? new URL(full) : undefined
  if (/:\/\/[^/]*@/.test(full)) {
    throw new BackendError('bad_address', 'The address holds a user name or password. Give the token separately.')
  }
  if (!url || !/^https?:$/.test(url.protocol) || /^\d+$/.test(typed)) {
    throw new BackendError(
      'bad_address',
      `"${typed.replace(/\?.*/s, '')}" is not an HTTP address. Use one like http://127.0.0.1:8080.`,
    )
  }
  // An address is shown, and stored with each conversation.
  const secret = [...url.searchParams.keys()].find((name) => SECRET_PARAMETER.test(name))
  if (secret)
    throw new BackendError(
      'bad_address',
      `The address holds a credential in "${secret}". Give it separately, as a token or a header.`,
    )
  return url.origin + url.pathname.replace(/\/+$/, '') + url.search
}
