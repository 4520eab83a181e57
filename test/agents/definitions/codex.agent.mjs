import { stringify } from 'smol-toml'
import { CHILD_TASK, QUESTIONS } from '../scenarios.mjs'

const PATCH = '*** Begin Patch\n*** Update File: cart.js\n@@\n-  return price\n+  return price * count\n*** End Patch'
const namespace = 'multi_agent_v1'

export const agent = {
  title: 'Codex',
  protocol: 'ACP',
  packages: { npm: { '@agentclientprotocol/codex-acp': '2.13.0' } },
  acp: 'codex-acp',
  // Its own default mode has a model review each approval, in place of the person.
  env: () => ({ INITIAL_AGENT_MODE: 'workspace-write' }),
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
  traits: { forks: true, compact: '/compact', childAsks: true },
  calls: {
    edit: { name: 'exec_command', args: { cmd: `apply_patch <<'END'\n${PATCH}\nEND` } },
    delegate: { namespace, name: 'spawn_agent', args: { message: CHILD_TASK } },
    awaitChild: (spawned) => [
      { namespace, name: 'wait_agent', args: { targets: [/agent_id\W+([\w-]+)/.exec(spawned)?.[1]] } },
    ],
    ask: {
      name: 'request_user_input',
      args: { questions: QUESTIONS.map((question) => ({ id: question.header, ...question })) },
    },
    read: { name: 'exec_command', args: { cmd: 'cat notes.txt' } },
    remove: {
      name: 'exec_command',
      args: { cmd: 'rm old.log', sandbox_permissions: 'require_escalated', justification: 'May I delete the log?' },
    },
  },
  limits: {
    rejection: {
      why: 'The only rejection that it offers for this command also cancels the run.',
      turns: ([first]) => [first],
      expected: { event: 'StopFailure', reason: 'cancelled', answer: '' },
    },
  },
}
