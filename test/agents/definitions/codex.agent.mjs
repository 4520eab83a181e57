import { stringify } from 'smol-toml'
import { QUESTION } from '../scenarios.mjs'

const options = QUESTION.options.map((label) => ({ label, description: `Use ${label}.` }))

export const agent = {
  title: 'Codex',
  protocol: 'ACP',
  packages: { npm: { '@agentclientprotocol/codex-acp': '2.13.0' } },
  acp: 'codex-acp',
  files: ({ model }) => ({
    '.codex/config.toml': stringify({
      model: 'scripted',
      model_provider: 'scripted',
      check_for_update_on_startup: false,
      analytics: { enabled: false },
      features: { plugins: false, apps: false, default_mode_request_user_input: true },
      model_providers: { scripted: { name: 'Scripted', base_url: `${model}/v1`, env_key: 'OPENAI_API_KEY' } },
    }),
  }),
  calls: {
    ask: {
      name: 'request_user_input',
      args: { questions: [{ id: 'database', header: 'Database', question: QUESTION.question, options }] },
    },
    read: { name: 'exec_command', args: { cmd: 'cat notes.txt' } },
    remove: {
      name: 'exec_command',
      args: { cmd: 'rm old.log', sandbox_permissions: 'require_escalated', justification: 'May I delete the log?' },
    },
  },
}
