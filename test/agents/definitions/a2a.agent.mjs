import { sourceOf } from '../catalog.mjs'
import { CUT_LOOKS_FINAL } from '../limits.mjs'
import { ASK_PERSON, SERVER_CALLS } from '../scenarios.mjs'

export const agent = {
  title: 'A2A Python SDK',
  protocol: 'A2A 1.0',
  packages: { pypi: { 'a2a-sdk[http-server]': '1.4.1', uvicorn: '0.58.0' } },
  server: 'a2a-server.py',
  env: () => ({ A2A_VERSION: '1.0' }),
  files: () => ({ 'small_agent.py': sourceOf('small-agent.py') }),
  calls: { read: SERVER_CALLS.read, ask: ASK_PERSON },
  traits: { rejoins: true, hidesCalls: true },
  limits: { cut: CUT_LOOKS_FINAL },
}
