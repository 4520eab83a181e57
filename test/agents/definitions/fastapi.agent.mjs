import { sourceOf } from '../catalog.mjs'
import { CUT_LOOKS_FINAL } from '../limits.mjs'
import { SERVER_CALLS } from '../scenarios.mjs'

export const agent = {
  title: 'A FastAPI endpoint',
  protocol: 'Plain SSE',
  packages: { pypi: { fastapi: '0.169.1', uvicorn: '0.58.0', httpx: '0.29.0' } },
  server: 'fastapi-server.py',
  path: '/chat',
  files: () => ({ 'small_agent.py': sourceOf('small-agent.py') }),
  calls: { read: SERVER_CALLS.read },
  limits: { cut: CUT_LOOKS_FINAL },
}
