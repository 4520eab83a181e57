import { setTimeout as sleep } from 'node:timers/promises'
import { causeOf } from '../../backends/backend'
import { secondsToRetry } from '../../backends/http-advice'
import { contentHider, hider } from '../../backends/secrets'
import type { Delivery } from '../../engine/hooks/hook'
import type { HookOutcome } from '../../transcript/events'
import { createPatientFetch } from '../patient-fetch'
import { awakeTimeout } from './awake-timeout'
import { complaintIn, verdictOf } from './webhook-answer'

/** A shorter value is no secret, and hiding it would spoil ordinary words and numbers. */
const SECRET_LENGTH = 6
const BACKOFF_MS = [250, 1000, 4000]

/** `secrets` are the values that came from the environment. A server may repeat them, and a report must not. */
export type Endpoint = { url: string; headers: Record<string, string>; timeout: number; secrets: readonly string[] }

const fetch = createPatientFetch()

type Try = HookOutcome & { retry?: boolean; waitMs?: number }

async function post(
  { url, headers }: Endpoint,
  { payload, id: deliveryId }: Delivery,
  signal: AbortSignal,
): Promise<Try> {
  const body = JSON.stringify(payload)
  try {
    const all = {
      'content-type': 'application/json',
      'upshot-delivery': deliveryId,
      'idempotency-key': deliveryId,
      ...headers,
    }
    const response = await fetch(url, { method: 'POST', headers: all, body, redirect: 'manual', signal })
    if (response.ok) return await verdictOf(response, payload.hook_event_name, signal)
    const { status } = response
    return {
      status: 'failed',
      text: `It answered ${status}${status < 400 ? ', and no redirect is followed' : ''}.`,
      stderr: await complaintIn(response),
      retry: status === 408 || status === 429 || status >= 500,
      waitMs: secondsToRetry(response, Date.now()) * 1000,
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
export async function postPayload(endpoint: Endpoint, delivery: Delivery): Promise<HookOutcome> {
  const { timeout, secrets } = endpoint
  const aborter = new AbortController()
  const limit = awakeTimeout(timeout * 1000)
  limit.signal.addEventListener('abort', () => aborter.abort(new Error(`no answer within its timeout of ${timeout} s`)))
  delivery.signal.addEventListener('abort', () => aborter.abort())
  let last = await post(endpoint, delivery, aborter.signal)
  let tries = 1
  for (const wait of BACKOFF_MS) {
    const waitMs = Math.max(wait, last.waitMs ?? 0)
    const waited = last.retry && waitMs < timeout * 1000 && (await sleep(waitMs, true, aborter).catch(() => false))
    if (!waited) break
    last = await post(endpoint, delivery, aborter.signal)
    tries++
  }
  limit.cancel()
  // This closes a body that the server has left open.
  aborter.abort()
  const { pathname, search } = new URL(endpoint.url)
  const values = Object.values(endpoint.headers).flatMap((value) => [value, value.replace(/^\w+\s+/, '')])
  const hideAll = hider([...secrets, ...values, pathname, search.slice(1)], SECRET_LENGTH)
  const hide = (text?: string): string | undefined => text && hideAll(text)
  const wait = (last.waitMs ?? 0) >= timeout * 1000 ? ' It asked for a longer wait than its timeout allows.' : ''
  const note = last.status === 'failed' && tries > 1 ? `${wait} It was tried ${tries} times.` : wait
  const hideInContent = (text?: string): string | undefined => text && contentHider(endpoint.headers)(text)
  return {
    status: last.status,
    text: last.status === 'failed' ? hide(last.text)?.concat(note) : hideInContent(last.text),
    stderr: hide(last.stderr),
    decision: last.decision,
    message: hideInContent(last.message),
    context: hideInContent(last.context),
  }
}
