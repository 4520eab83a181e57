import { ASK_PERSON, CHILD_TASK, SERVER_CALLS } from '../scenarios.mjs'

export const agent = {
  title: 'Mastra',
  protocol: 'AG-UI',
  packages: {
    npm: { '@ag-ui/mastra': '2.0.2', '@mastra/core': '1.85.0', '@ag-ui/encoder': '1.0.5', zod: '4.6.7' },
  },
  server: 'mastra-server.mjs',
  path: '/agent',
  env: () => ({ MASTRA_TELEMETRY_DISABLED: '1', COPILOTKIT_TELEMETRY_DISABLED: 'true' }),
  traits: { delegatesInParallel: true, childAsks: true },
  calls: { ...SERVER_CALLS, ask: ASK_PERSON, delegate: { name: 'agent-child', args: { prompt: CHILD_TASK } } },
}
