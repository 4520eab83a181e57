import { sourceOf } from '../catalog.mjs'
import { ASK_PERSON, SERVER_CALLS } from '../scenarios.mjs'

export const agent = {
  title: 'LangGraph',
  protocol: 'AG-UI',
  packages: {
    pypi: {
      'ag-ui-langgraph': '0.0.47',
      langgraph: '1.3.6',
      langchain: '1.7.1',
      'langchain-openai': '1.8.11',
      fastapi: '0.169.1',
      uvicorn: '0.58.0',
    },
  },
  server: 'langgraph-server.py',
  files: () => ({ 'graphs.py': sourceOf('langgraph-graphs.py') }),
  path: '/agent',
  traits: { delegatesInParallel: true, childAsks: true },
  calls: {
    ...SERVER_CALLS,
    ask: ASK_PERSON,
    handOff: { name: 'transfer_to_billing', args: {} },
  },
  shapes: { router: '/router', handoff: '/handoff', pipeline: '/pipeline', parallel: '/parallel' },
}
