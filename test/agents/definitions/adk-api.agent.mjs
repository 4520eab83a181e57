import { agent as overAgUi } from './adk.agent.mjs'

export const agent = {
  ...overAgUi,
  protocol: 'ADK',
  mainPackage: 'google-adk',
  server: 'adk-api-server.py',
  path: '',
  choosesAgent: true,
  traits: { ...overAgUi.traits, keepsSessions: true },
  limits: {},
}
