import { sourceOf } from '../catalog.mjs'
import { CUT_LOOKS_FINAL } from '../limits.mjs'
import { CHILD_TASK, SERVER_CALLS } from '../scenarios.mjs'

export const agent = {
  title: 'ADK',
  protocol: 'AG-UI',
  packages: { pypi: { 'ag-ui-adk': '0.11.0', 'google-adk': '2.17.1' } },
  server: 'adk-server.py',
  files: () => ({ 'adk_agents.py': sourceOf('adk-agents.py') }),
  path: '/agent',
  env: ({ model }) => ({ GOOGLE_GEMINI_BASE_URL: model, GOOGLE_API_KEY: 'scripted' }),
  traits: { delegatesInParallel: true },
  calls: {
    ...SERVER_CALLS,
    delegate: { name: 'child', args: { request: CHILD_TASK } },
    handOff: { name: 'transfer_to_agent', args: { agent_name: 'billing' } },
    endLoop: { name: 'exit_loop', args: {} },
  },
  shapes: { handoff: '/handoff', pipeline: '/pipeline', parallel: '/parallel', loop: '/loop' },
  limits: { cut: CUT_LOOKS_FINAL },
}
