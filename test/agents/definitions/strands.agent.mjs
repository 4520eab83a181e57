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
  traits: { delegatesInParallel: true, speaksAfterHandoff: true },
  shapes: { handoff: '/handoff', pipeline: '/pipeline', parallel: '/parallel' },
  limits: {
    handoff: {
      why: "A Swarm sends no calls, and a member's turns are one message. Its narration runs into the answer.",
      expected: { answer: 'Billing here. Let me check.Your order ships on Friday.' },
    },
    'failed-handoff': {
      why: "A Swarm sends no calls, so the member's narration stays as the draft.",
      expected: { state: 'interrupted', answer: 'Billing here. Let me check.' },
    },
  },
}
