import { CUT_LOOKS_FINAL, hiddenCause } from '../limits.mjs'
import { SERVER_CALLS } from '../scenarios.mjs'

export const agent = {
  title: 'Microsoft Agent Framework',
  protocol: 'AG-UI',
  packages: {
    pypi: {
      'agent-framework-ag-ui': '1.8.1',
      'agent-framework-core': '1.26.0',
      'agent-framework-openai': '1.18.2',
      'agent-framework-orchestrations': '1.4.2',
    },
  },
  server: 'agent-framework-server.py',
  path: '/agent',
  traits: { delegatesInParallel: true },
  calls: { ...SERVER_CALLS, handOff: { name: 'handoff_to_billing', args: {} } },
  shapes: { handoff: '/handoff', pipeline: '/pipeline' },
  limits: { cut: CUT_LOOKS_FINAL, error: hiddenCause('An internal error has occurred while streaming events.') },
}
