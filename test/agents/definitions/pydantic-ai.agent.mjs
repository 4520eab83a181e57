import { CUT_LOOKS_FINAL } from '../limits.mjs'
import { SERVER_CALLS } from '../scenarios.mjs'

export const agent = {
  title: 'Pydantic AI',
  protocol: 'AG-UI',
  packages: { pypi: { 'pydantic-ai-slim[openai,ag-ui]': '2.84.0', fastapi: '0.169.1', uvicorn: '0.58.0' } },
  server: 'pydantic-ai-server.py',
  path: '/agent',
  traits: { delegatesInParallel: true },
  calls: SERVER_CALLS,
  limits: { cut: CUT_LOOKS_FINAL },
}
