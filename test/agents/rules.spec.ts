// One set of approval rules, on every coding agent, through `upshot run`.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { loadAgents } from './catalog.mjs'
import { startAgent } from './start-agent'

const chosen = process.env.UPSHOT_AGENTS?.split(',').filter(Boolean) ?? []
const agents = (await loadAgents()).filter(({ acp, name }) => acp && (chosen.length === 0 || chosen.includes(name)))

for (const agent of agents) {
  test(`rules on ${agent.name}`, async () => {
    const cleanUps = []
    try {
      const running = await startAgent(agent, (step) => cleanUps.unshift(step))
      async function deleteLog(permissions) {
        running.reset()
        running.model.load('Delete the old log.', [{ calls: [agent.calls.remove] }, { text: 'That is all.' }])
        const { stdout, stderr } = await running.runWith(permissions, 'Delete the old log.')
        expect(stdout, stderr).not.toBe('')
        const [{ outcome, decided_by }] = JSON.parse(stdout).tools
        return [outcome, decided_by, existsSync(join(running.project, 'old.log'))]
      }
      expect(await deleteLog({ allow: ['shell'], deny: ['shell(rm *)'] })).toEqual(['rejected', 'rule', true])
      expect(await deleteLog({ allow: ['shell(rm old.log)'] })).toEqual(['ok', 'rule', false])
    } finally {
      for (const step of cleanUps) await step()
    }
  })
}
