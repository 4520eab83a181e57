import type { Backend, BackendOptions, Entry, RunInput } from '../backend'
import { withExtraFields } from '../extras'
import { getStream, postForStream, send, withQuery } from '../http'
import { createModelRoute } from '../model-route'
import { streamRun } from '../stream-run'
import { ResponsesDecoder } from './decoder'
import { buildHistory, inputOf } from './input'

export function createResponses(options: BackendOptions): Backend {
  const { locate, check, offer } = createModelRoute(options, '/responses')

  function read(response: Response, { sessionId, resume }: RunInput, signal: AbortSignal): AsyncIterable<Entry> {
    const decoder = new ResponsesDecoder({
      rootId: sessionId,
      onViolation: options.onViolation,
      waiting: resume?.openCalls,
    })
    return streamRun(options, response, { protocol: 'responses', decoder }, signal)
  }

  return {
    protocol: 'responses',
    buildHistory,
    check,
    offer,
    async *run(input, signal) {
      const { target, model } = await locate(input)
      // With `store: false`, the server accepts earlier reasoning only in its encrypted form.
      const include = options.body?.store === false ? ['reasoning.encrypted_content'] : undefined
      const body = { model, instructions: options.system, input: inputOf(input.past ?? []), include, stream: true }
      yield* read(await postForStream(target, '', withExtraFields(options, input, body), signal), input, signal)
    },
    /** Only a background response gives a bookmark: https://platform.openai.com/docs/guides/background */
    async *rejoin(input, signal) {
      const target = withQuery((await locate()).target, { stream: 'true' })
      const response = await getStream(target, `/${encodeURIComponent(input.bookmark)}`, signal)
      yield { at: options.now(), type: 'connection', isLost: false, replays: true }
      yield* read(response, input, signal)
    },
    async cancel(_, bookmark) {
      if (bookmark)
        await (
          await send((await locate()).target, `/${encodeURIComponent(bookmark)}/cancel`, { method: 'POST' })
        ).text()
    },
  }
}
