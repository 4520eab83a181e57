import type { Backend, BackendOptions, Entry, RunInput } from '../backend'
import { checkEndpoint, findEndpoint } from '../endpoint'
import { postForStream } from '../http'
import { waitingIn } from '../past'
import { only, streamRun } from '../stream-run'
import { AiSdkDecoder } from './decoder'
import { type Message, messagesOf } from './messages'

export function aiSdkRequest(
  { sessionId: id }: RunInput,
  log: readonly Entry[],
  model?: string,
): { messages: Message[] } & Record<string, unknown> {
  const messages = messagesOf(id, log)
  const last = messages.at(-1)
  return { id, messages, trigger: 'submit-message', messageId: last?.role === 'assistant' ? last.id : undefined, model }
}

export function createAiSdk(options: BackendOptions): Backend {
  let path: string | undefined
  return {
    protocol: 'ai-sdk',
    offer: async () => ({ settings: [], commands: [], files: { kinds: ['text', 'image', 'pdf'] } }),
    check: () => checkEndpoint(options),
    async *run(input, signal) {
      path ??= await findEndpoint(options)
      const log = await input.past()
      const response = await postForStream(options, path, aiSdkRequest(input, log, options.model), signal)
      if (!response.headers.has('x-vercel-ai-ui-message-stream'))
        options.depart?.('The response lacks the header x-vercel-ai-ui-message-stream.')
      const decoder = new AiSdkDecoder({ rootId: input.sessionId, depart: options.depart, waiting: waitingIn(log) })
      yield* streamRun(options, response, only(options, 'ai-sdk', decoder), signal)
    },
  }
}
