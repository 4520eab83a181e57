import { CUT_LOOKS_FINAL } from '../limits.mjs'
import { agent as overChat } from './llama-cpp.agent.mjs'

export const agent = { ...overChat, protocol: 'Responses', path: '/v1/responses', limits: { cut: CUT_LOOKS_FINAL } }
