import { BackendError, causeOf } from '../backends/backend'
import type { End } from '../transcript/events'

/** The adapters' advice names the launcher's options and the page's Connect form. An application has props instead. */
const REWORDINGS: [RegExp, string][] = [
  [/Give one in Connect.*/, 'Send one with the option "headers".'],
  [/in Connect,? or (with|use) --protocol [\w|-]+/, 'with the option "protocol"'],
  [/, or the choice in Connect,/, ','],
  [/ in \[\[backends\]\]/, ''],
  [/Connect to the final/, 'Use the final'],
  [/(?<![\w-])--(protocol|model)\b/g, 'the option "$1"'],
  [/ and that the address is right/, ', that the address is right, and that it allows this origin (CORS)'],
]

/** How an exchange ends when its request has thrown. */
export function endFor(error: unknown): End {
  if (!(error instanceof BackendError)) return { kind: 'failed', code: 'error', message: causeOf(error) }
  const message = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), error.message)
  return { kind: 'failed', code: error.code, message, raw: error.raw }
}
