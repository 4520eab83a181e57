import { agent as overChat } from './llama-cpp.agent.mjs'

export const agent = { ...overChat, protocol: 'Anthropic Messages', path: '/v1/messages' }
