import { type Backend, BackendError, type BackendOptions } from '../backend'
import { withExtraFields } from '../extras'
import { postForStream } from '../http'
import { createModelRoute } from '../model-route'
import { streamRun } from '../stream-run'
import { AnthropicDecoder } from './decoder'
import { buildHistory, messagesOf, savedIn } from './messages'

/** The API requires a limit. `max_tokens` in the configured body replaces this one. */
const MAX_TOKENS = 8192
/** Each pause costs another request, so a server that never stops pausing is not followed for ever. */
const MAX_REQUESTS = 20

/** Anthropic takes its key in `x-api-key`. Gateways differ, so they get it in both headers. */
function withAnthropicHeaders(options: BackendOptions): BackendOptions {
  const { authorization, ...others } = options.headers ?? {}
  const key = /^Bearer\s+(.+)/i.exec(authorization ?? '')?.[1]
  const isAnthropic = new URL(options.url).hostname === 'api.anthropic.com'
  return {
    ...options,
    headers: key ? { 'x-api-key': key, ...(isAnthropic ? others : options.headers) } : options.headers,
    protocolHeaders: {
      'anthropic-version': '2023-06-01',
      ...(isAnthropic && { 'anthropic-dangerous-direct-browser-access': 'true' }),
    },
  }
}

export function createAnthropic(given: BackendOptions): Backend {
  const options = withAnthropicHeaders(given)
  const { locate, check, offer } = createModelRoute(options, '/messages')
  return {
    protocol: 'anthropic',
    buildHistory,
    check,
    offer,
    async *run(input, signal) {
      const { past = [], sessionId, resume } = input
      const { requests, container } = savedIn(past.at(-1))
      if (requests >= MAX_REQUESTS)
        throw new BackendError(
          'too_many_pauses',
          `The server paused this turn ${requests} times, so Upshot stopped. Send a prompt to go on.`,
        )
      const { target, model } = await locate(input)
      const body = {
        model,
        max_tokens: MAX_TOKENS,
        system: options.system,
        messages: messagesOf(past),
        container,
        stream: true,
      }
      const response = await postForStream(target, '', withExtraFields(options, input, body), signal)
      const decoder = new AnthropicDecoder({
        rootId: sessionId,
        onViolation: options.onViolation,
        waiting: resume?.openCalls,
      })
      yield* streamRun(options, response, { protocol: 'anthropic', decoder }, signal)
    },
  }
}
