import { stringify } from 'smol-toml'
import { CUT_LOOKS_FINAL } from '../limits.mjs'
import { CHILD_TASK, QUESTIONS } from '../scenarios.mjs'

export const agent = {
  title: 'Kimi Code',
  protocol: 'ACP',
  packages: { npm: { '@moonshot-ai/kimi-code': '2.1.0' } },
  acp: 'kimi acp',
  env: () => ({ KIMI_DISABLE_TELEMETRY: '1', KIMI_CODE_NO_AUTO_UPDATE: '1' }),
  files: ({ model }) => ({
    '.kimi-code/config.toml': stringify({
      default_model: 'scripted',
      telemetry: false,
      providers: { scripted: { type: 'openai', base_url: `${model}/v1`, api_key: 'scripted' } },
      models: { scripted: { provider: 'scripted', model: 'scripted', max_context_size: 200_000 } },
    }),
  }),
  traits: { delegatesInParallel: true, childAsks: true },
  calls: {
    read: { name: 'Read', args: { path: 'notes.txt' } },
    remove: { name: 'Bash', args: { command: 'rm old.log' } },
    delegate: { name: 'Agent', args: { description: 'Look it up', prompt: CHILD_TASK } },
    ask: { name: 'AskUserQuestion', args: { questions: QUESTIONS } },
  },
  limits: {
    cut: CUT_LOOKS_FINAL,
    error: {
      why: 'A failed model request is sent as a normal end, so the exchange ends with no answer and no cause.',
      expected: { event: 'Stop', cause: undefined, says: /No answer/ },
    },
  },
}
