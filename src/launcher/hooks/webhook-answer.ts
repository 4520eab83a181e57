import type { HookEvent, HookOutcome } from '../../transcript/events'
import { parseJson } from '../../transcript/limits'
import { withinAwake } from './awake-timeout'
import { Excerpt } from './excerpt'
import { KEPT_BYTES, VERDICT_BYTES, verdictIn } from './verdict'

/** How long the rest of a body is awaited once it can no longer be a deny. */
const LAST_OUTPUT_MS = 500

function isWholeJson(text: string): boolean {
  try {
    return text.endsWith('}') && parseJson(text) !== undefined
  } catch {
    return false
  }
}

/** The verdict of a 2xx answer. A server may leave its body open, so it is read only until the verdict is known. */
export async function verdictOf(
  { body, headers }: Response,
  event: HookEvent,
  timeout: AbortSignal,
): Promise<HookOutcome> {
  const answer = new Excerpt(VERDICT_BYTES)
  const text = (): string => answer.toString().trim()
  let onPlainText = (): void => {}
  const plainText = new Promise<void>((resolve) => {
    onPlainText = resolve
  })
  let isCut = false
  async function read(): Promise<void> {
    for await (const chunk of body ?? []) {
      answer.add(chunk)
      const soFar = text()
      if (isWholeJson(soFar)) return
      if (/^[^{]/.test(soFar)) onPlainText()
    }
  }
  const reading = read().catch(() => {
    isCut = true
  })
  await Promise.race([reading, plainText.then(() => withinAwake(LAST_OUTPUT_MS, reading))])
  const isPromised = text() === '' && (headers.has('content-length') || /json/.test(headers.get('content-type') ?? ''))
  if (isCut && (!timeout.aborted || isPromised || text().startsWith('{')))
    return { status: 'failed', text: 'It answered, but its verdict broke off or did not come in time.' }
  return verdictIn(text(), event)
}

/** What a server said with a status that is not 2xx. */
export async function complaintIn({ body }: Response): Promise<string | undefined> {
  const answer = new Excerpt(KEPT_BYTES)
  async function read(): Promise<void> {
    for await (const chunk of body ?? []) answer.add(chunk)
  }
  await withinAwake(LAST_OUTPUT_MS, read()).catch(() => {})
  return answer.toString().trim() || undefined
}
