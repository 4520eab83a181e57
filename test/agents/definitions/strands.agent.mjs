import { ASK_PERSON, SERVER_CALLS } from '../scenarios.mjs'

export const agent = {
  title: 'Strands',
  protocol: 'AG-UI',
  packages: { pypi: { 'ag-ui-strands': '1.0.2', 'strands-agents[openai]': '1.70.0', uvicorn: '0.58.0' } },
  server: 'strands-server.py',
  path: '/agent',
  calls: {
    ...SERVER_CALLS,
    ask: ASK_PERSON,
    handOff: { name: 'handoff_to_agent', args: { agent_name: 'billing', message: 'Yours.' } },
  },
  // A Swarm's member has one more turn after it hands off.
  traits: { speaksAfterHandoff: true },
  shapes: { handoff: '/handoff', pipeline: '/pipeline', parallel: '/parallel' },
}
