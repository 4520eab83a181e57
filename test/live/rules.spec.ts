import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { runUpshot } from '../support/launcher'
import { test } from './fixture'

test.describe('rules', () => {
  async function run({ app, rig }, rules, prompt) {
    const config = join(app.dataDir, 'config.toml')
    writeFileSync(config, `[permissions]\n${rules}`)
    const options = [
      '--agent',
      'team',
      '--cwd',
      join(rig.home, 'project'),
      '--config',
      config,
      '--data-dir',
      app.dataDir,
    ]
    const { status, stdout } = await runUpshot(['run', rig.url, '--json', '--prompt', prompt, ...options])
    return { status, ...JSON.parse(stdout) }
  }

  test('allow one call of a turn and deny the other', async ({ app, rig }) => {
    const result = await run(
      { app, rig },
      'allow = ["shell(echo *)"]\ndeny = ["shell(echo two)"]',
      'Run both commands.',
    )
    expect(result).toMatchObject({ status: 0, response: 'One ran and one was refused.' })
    expect(result.tools).toMatchObject([
      { outcome: 'ok', decider: 'shell(echo *)' },
      { outcome: 'rejected', decider: 'shell(echo two)' },
    ])
  })

  test('stop a run that has read a denied file without asking', async ({ app, rig }) => {
    const result = await run({ app, rig }, 'deny = ["read(notes.txt)"]', 'Ask the researcher.')
    expect(result).toMatchObject({ status: 3, error_type: 'denied_call_ran' })
  })
})
