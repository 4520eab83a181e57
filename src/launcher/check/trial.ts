import { type Backend, BackendError, causeOf, type Entry, type Fetch } from '../../backends/backend'
import { lastBookmark } from '../../backends/history'
import { withTimeout } from '../../backends/with-timeout'
import type { End } from '../../transcript/events'
import { type GivenBackend, openGiven } from '../given-backend'
import { createPatientFetch } from '../patient-fetch'

export type TrialOptions = { prompt: string; agent?: string; seconds: number }

/** What one prompt brought. `stream` is the request that ran it, for a backend that has an address. */
export type Trial = {
  protocol: string
  entries: Entry[]
  violations: Set<string>
  sessionId?: string
  sentAt?: number
  stream?: { url: string; status: number; headers: Headers }
  /** The answer to a browser's question whether `ORIGIN` may send that request. */
  preflight?: Response
}

export const ORIGIN = 'https://chat.example'
const PREFLIGHT_MS = 5000
const CANCEL_MS = 2000

async function converse(backend: Backend, trial: Trial, options: TrialOptions, signal: AbortSignal): Promise<End> {
  const { prompt: text } = options
  const agent = options.agent ?? (await backend.agents?.())?.[0]?.id
  const sessionId = (await backend.create?.({ title: 'upshot check' }, signal))?.id ?? crypto.randomUUID()
  trial.sessionId = sessionId
  trial.sentAt = Date.now()
  for await (const entry of backend.run({ sessionId, text, agent, past: [{ prompt: { text } }] }, signal)) {
    if (entry.type === 'end') return entry
    trial.entries.push(entry)
    if (entry.type === 'ask')
      return {
        kind: 'cancelled',
        message: 'The agent asked for a reply, which a check never gives. Try a --prompt that needs no tool.',
      }
  }
  return { kind: 'disconnected' }
}

/** It never rejects: whatever goes wrong is the exchange's ending. */
export async function runTrial(given: GivenBackend, options: TrialOptions): Promise<Trial> {
  const prompt = { at: Date.now(), type: 'prompt', text: options.prompt, from: 'user' } as const
  const trial: Trial = { protocol: '', entries: [prompt], violations: new Set() }
  const patient = createPatientFetch()
  const aborter = new AbortController()
  const { signal } = aborter
  const fetch: Fetch = async (url, init) => {
    const response = await patient(url, init)
    const isStream = [new Headers(init.headers).get('accept'), response.headers.get('content-type')].some((type) =>
      type?.startsWith('text/event-stream'),
    )
    if (trial.sentAt && isStream && !(trial.stream && trial.stream.status < 300))
      trial.stream = { url, status: response.status, headers: response.headers }
    return response
  }
  let timer: ReturnType<typeof setTimeout> | undefined
  const late = new Promise<never>((_, reject) => {
    const message = `No answer came within ${options.seconds} s. Give it longer with --timeout.`
    timer = setTimeout(() => reject(new BackendError('timeout', message)), options.seconds * 1000)
  })

  let backend: Backend | undefined
  const end = await Promise.race([
    late,
    openGiven(given, { fetch, now: Date.now, onViolation: (what) => trial.violations.add(what) }).then((opened) => {
      backend = opened
      return converse(opened, trial, options, signal)
    }),
  ]).catch((error: unknown): End => ({ kind: 'failed', message: causeOf(error) }))
  clearTimeout(timer)
  aborter.abort()
  const bookmark = lastBookmark(trial.entries)
  if (end.kind !== 'done' && trial.sessionId) await withTimeout(CANCEL_MS, backend?.cancel?.(trial.sessionId, bookmark))
  await backend?.close?.()

  const headers = {
    origin: ORIGIN,
    'access-control-request-method': 'POST',
    'access-control-request-headers': 'content-type',
  }
  const asking = { method: 'OPTIONS', headers, redirect: 'manual', signal: AbortSignal.timeout(PREFLIGHT_MS) } as const
  const preflight = trial.stream && (await patient(trial.stream.url, asking).catch(() => undefined))
  await preflight?.body?.cancel().catch(() => {})
  const entries: Entry[] = [...trial.entries, { ...end, at: Date.now(), type: 'end' }]
  return { ...trial, protocol: backend?.protocol ?? '', entries, preflight }
}
