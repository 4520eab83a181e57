import type { Backend, BackendOptions, RunInput } from '../backend'
import { checkEndpoint, findEndpoint } from '../endpoint'
import { postForStream } from '../http'
import { requireProtocol, streamRun } from '../stream-run'
import { AiSdkDecoder } from './decoder'
import { buildHistory, type Message, messagesOf } from './messages'

export function aiSdkRequest(
  { sessionId: id, past = [], client }: RunInput,
  model?: string,
): { messages: Message[] } & Record<string, unknown> {
  const messages = messagesOf(id, past)
  const last = messages.at(-1)
  // The protocol has no field for tools. This is the shape that `streamText` takes, so that a route can pass them on.
  const tools = client?.tools.length
    ? Object.fromEntries(client.tools.map(({ name, ...tool }) => [name, tool]))
    : undefined
  return {
    id,
    tools,
    messages,
    trigger: 'submit-message',
    messageId: last?.role === 'assistant' ? last.id : undefined,
    model,
  }
}

export function createAiSdk(options: BackendOptions): Backend {
  let path: string | undefined
  return {
    protocol: 'ai-sdk',
    buildHistory,
    offer: async () => ({ settings: [], commands: [], files: { kinds: ['text', 'image', 'pdf'] } }),
    check: () => checkEndpoint(options),
    async *run(input, signal) {
      path ??= await findEndpoint(options)
      const response = await postForStream(options, path, aiSdkRequest(input, options.model), signal)
      if (!response.headers.has('x-vercel-ai-ui-message-stream'))
        options.onViolation?.('The response lacks the header x-vercel-ai-ui-message-stream.')
      const decoder = new AiSdkDecoder({
        rootId: input.sessionId,
        onViolation: options.onViolation,
        waiting: input.resume?.openCalls,
      })
      yield* streamRun(options, response, requireProtocol(options, 'ai-sdk', decoder), signal)
    },
  }
}
