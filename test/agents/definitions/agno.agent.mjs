import { CHILD_TASK, SERVER_CALLS } from '../scenarios.mjs'

const delegateTo = (member_id) => ({ name: 'delegate_task_to_member', args: { member_id, task: CHILD_TASK } })

export const agent = {
  title: 'Agno',
  protocol: 'AG-UI',
  packages: { pypi: { 'agno[os,agui,openai]': '3.1.10' } },
  server: 'agno-server.py',
  path: '/agui',
  env: () => ({ AGNO_TELEMETRY: 'false' }),
  calls: { ...SERVER_CALLS, delegate: delegateTo('child'), handOff: delegateTo('billing') },
  shapes: { 'sub-agent': '/team/agui', handoff: '/handoff/agui' },
}
