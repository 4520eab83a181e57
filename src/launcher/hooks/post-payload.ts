import { setTimeout as sleep } from 'node:timers/promises'
import { causeOf } from '../../backends/backend'
import { contentHider, hider } from '../../backends/secrets'
import type { Delivery } from '../../engine/hooks/hook'
import type { HookOutcome } from '../../transcript/events'
import { KEPT_BYTES, verdictIn } from './deny'
import { Excerpt } from './excerpt'

/** A shorter value is no secret, and hiding it would spoil ordinary words and numbers. */
const SECRET_LENGTH = 6
const BACKOFF_MS = [250, 1000, 4000]

/** `secrets` are the values that came from the environment. A server may repeat them, and a report must not. */
export type Endpoint = { url: string; headers: Record<string, string>; timeout: number; secrets: readonly string[] }

type Try = HookOutcome & { retry?: boolean; waitMs?: number }

async function post({ url, headers }: Endpoint, body: string, deliveryId: string, signal: AbortSignal): Promise<Try> {
  try {
    const all = {
      'content-type': 'application/json',
      'upshot-delivery': deliveryId,
      'idempotency-key': deliveryId,
      ...headers,
    }
    const response = await fetch(url, { method: 'POST', headers: all, body, redirect: 'manual', signal })
    const answer = new Excerpt(KEPT_BYTES)
    for await (const chunk of response.body ?? []) answer.add(chunk)
    if (response.ok) return verdictIn(answer.toString())
    const { status } = response
    return {
      status: 'failed',
      text: `It answered ${status}${status < 400 ? ', and no redirect is followed' : ''}.`,
      stderr: answer.toString().trim() || undefined,
      retry: status === 408 || status === 429 || status >= 500,
      waitMs: Number(response.headers.get('retry-after')) * 1000 || 0,
    }
  } catch (error) {
    return {
      status: 'failed',
      text: signal.aborted ? `It gave ${causeOf(error)}.` : `It cannot be reached (${causeOf(error)}).`,
      retry: true,
    }
  }
}

/** The timeout covers every try. */
export async function postPayload(
  endpoint: Endpoint,
  { payload, id: deliveryId, signal }: Delivery,
): Promise<HookOutcome> {
  const { timeout, secrets } = endpoint
  const aborter = new AbortController()
  const timer = setTimeout(
    () => aborter.abort(new Error(`no answer within its timeout of ${timeout} s`)),
    timeout * 1000,
  )
  signal.addEventListener('abort', () => aborter.abort())
  const body = JSON.stringify(payload)
  let last = await post(endpoint, body, deliveryId, aborter.signal)
  let tries = 1
  for (const wait of BACKOFF_MS) {
    const waited =
      last.retry && (await sleep(Math.min(2 ** 30, Math.max(wait, last.waitMs ?? 0)), true, aborter).catch(() => false))
    if (!waited) break
    last = await post(endpoint, body, deliveryId, aborter.signal)
    tries++
  }
  clearTimeout(timer)
  const { pathname, search } = new URL(endpoint.url)
  const values = Object.values(endpoint.headers).flatMap((value) => [value, value.replace(/^\w+\s+/, '')])
  const hideAll = hider([...secrets, ...values, pathname, search.slice(1)], SECRET_LENGTH)
  const hide = (text?: string): string | undefined => text && hideAll(text)
  const note = last.status === 'failed' && tries > 1 ? ` It was tried ${tries} times.` : ''
  return {
    status: last.status,
    text: last.status === 'blocked' ? contentHider(endpoint.headers)(last.text ?? '') : hide(last.text)?.concat(note),
    stderr: hide(last.stderr),
  }
}
