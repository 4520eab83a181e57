import { CUT_LOOKS_FINAL, endsOnCall } from '../limits.mjs'
import { CHILD_TASK, SERVER_CALLS } from '../scenarios.mjs'

const delegateTo = (member_id) => ({ name: 'delegate_task_to_member', args: { member_id, task: CHILD_TASK } })

const unmarkedPause = {
  ...endsOnCall('A call that waits for approval looks like a call left to the client. It is shown as not run.', {
    outcome: 'not_run',
    deletesLog: false,
  }),
  reply: undefined,
}

export const agent = {
  title: 'Agno',
  protocol: 'AG-UI',
  packages: { pypi: { 'agno[os,agui,openai]': '3.1.10' } },
  server: 'agno-server.py',
  path: '/agui',
  env: () => ({ AGNO_TELEMETRY: 'false' }),
  calls: { ...SERVER_CALLS, delegate: delegateTo('child'), handOff: delegateTo('billing') },
  shapes: { 'sub-agent': '/team/agui', handoff: '/handoff/agui' },
  limits: {
    'failed-handoff': {
      why: "A member's error is not sent, so its last text stands in for an answer.",
      expected: { event: 'Stop', reason: 'tool_calls', state: 'stand-in', answer: 'Billing here. Let me check.' },
    },
    approval: unmarkedPause,
    rejection: unmarkedPause,
    cut: CUT_LOOKS_FINAL,
  },
}
