import { hiddenCause } from '../limits.mjs'
import { SERVER_CALLS } from '../scenarios.mjs'

export const agent = {
  title: 'The `ai` package',
  protocol: 'AI SDK',
  packages: { npm: { ai: '7.1.5', '@ai-sdk/openai-compatible': '3.0.103', zod: '4.6.7' } },
  server: 'ai-sdk-server.mjs',
  path: '/api/chat',
  traits: { delegatesInParallel: true },
  calls: SERVER_CALLS,
  limits: { error: hiddenCause('An error occurred.') },
}
