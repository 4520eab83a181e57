import * as v from 'valibot'
import { createAnyDecoder, loadReaders } from '../any-decoder'
import type { Backend, BackendOptions, PastExchange, RunInput } from '../backend'
import { checkEndpoint, probe } from '../endpoint'
import { fillIn, placesPrompt, withExtraFields } from '../extras'
import { recordOf } from '../fields'
import { fixedOffer } from '../fixed-offer'
import { buildTextHistory, savedText } from '../history'
import { readJson, send, withQuery } from '../http'
import { streamRun } from '../stream-run'
import { SseDecoder } from './decoder'
import { describedShape } from './open-api'
import { configurationFor, GUESSED, type RequestShape, shapeFromError } from './request-shape'

/** Each 422 may name only some of the missing fields, so one retry may not be enough. */
const MAX_ATTEMPTS = 4

function sendPrompt(
  options: BackendOptions,
  shape: RequestShape,
  given: RunInput,
  signal: AbortSignal,
): Promise<Response> {
  const { method } = shape
  // If the request has no field for a system prompt, the system prompt is put before each prompt's text.
  const isPlaced = /\{\{\s*(system|messages|history)/.test(JSON.stringify([shape, options.body]))
  const input = options.system && !isPlaced ? { ...given, text: `${options.system}\n\n${given.text}` } : given
  const fill = (template: object = {}): Record<string, unknown> =>
    Object.fromEntries(Object.entries(recordOf(fillIn(template, options, input))).filter(([, value]) => value !== ''))
  const body = withExtraFields(options, input, fill(shape.body))
  const parameters = Object.entries({ ...fill(shape.query), ...(method === 'GET' && body) }).map(
    ([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)] as const,
  )
  const init = {
    method,
    body: method === 'GET' ? undefined : body,
    signal,
    hasNoTimeout: true,
    accept: 'text/event-stream',
  }
  return send(withQuery(options, Object.fromEntries(parameters)), '', init)
}

/** The adapter for a custom endpoint. `known` is the request shape, if an earlier response has revealed it. */
export function createSse(options: BackendOptions, known?: RequestShape): Backend {
  const { url, method, textPath, endMarker, onViolation } = options
  const isConfigured = placesPrompt(options.body)
  let shape = isConfigured ? { method: method ?? 'POST' } : known

  async function describe(): Promise<RequestShape | undefined> {
    const root = { ...options, url: new URL(url).origin }
    const description = await readJson(root, 'OpenAPI', v.unknown(), '/openapi.json').catch(() => undefined)
    return describedShape(recordOf(description), url)
  }
  async function open(input: RunInput, signal: AbortSignal): Promise<Response> {
    let trying = shape ?? (await describe()) ?? GUESSED
    if (method) trying = { ...trying, method }
    for (let attempt = 1; ; attempt++) {
      try {
        const response = await sendPrompt(options, trying, input, signal)
        shape = trying
        return response
      } catch (error) {
        const next = shapeFromError(error, trying === GUESSED ? { method: 'POST' } : trying)
        if (!next || isConfigured || attempt === MAX_ATTEMPTS || (method && next.method !== method)) throw error
        trying = next
      }
    }
  }

  return {
    protocol: 'sse',
    buildHistory: (past) => buildTextHistory('sse', savedText(past.at(-1) as PastExchange)),
    offer: fixedOffer({ kinds: ['text'] }),
    async check() {
      // A GET could start a run on this route, so OPTIONS is used to check only that the server is up.
      if ((method ?? (shape ?? (await describe()))?.method) !== 'GET') return checkEndpoint(options)
      await probe(options, '', 'OPTIONS')
    },
    async *run(input, signal) {
      const readers = await loadReaders()
      const response = await open(input, signal)
      const configuration = isConfigured ? '# In the entry for this backend:' : configurationFor(url, shape ?? GUESSED)
      const about = { rootId: input.sessionId, onViolation, own: { textPath, endMarker, configuration } }
      // Custom endpoints often forward their model's stream unchanged, so any protocol may come back.
      const decoder = (textPath ?? endMarker) === undefined ? createAnyDecoder(readers, about) : new SseDecoder(about)
      yield* streamRun(options, response, { decoder, framings: { jsonLines: true, plainText: true } }, signal)
    },
  }
}
