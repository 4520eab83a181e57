import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stringify } from 'smol-toml'
import { onTestFinished } from 'vitest'
import { createMockAgent } from '../../src/mock/docker-agent/server'
import { pageOf } from './engine'
import { serve, startUpshot } from './launcher'

export const linesOf = (file) =>
  existsSync(file)
    ? readFileSync(file, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
    : []

/** A real launcher with these `[[hooks]]` tables, or this file, before a mock that plays `turns` for each prompt. */
export async function startHooked(config, turnsByPrompt, env = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'upshot-')))
  const project = join(folder, 'projé ct')
  mkdirSync(project)
  const file = typeof config === 'string' ? config : join(folder, 'config.toml')
  if (file !== config) writeFileSync(file, stringify(Array.isArray(config) ? { hooks: config } : config))
  const scenarios = Object.entries(turnsByPrompt).map(([prompt, turns]) => ({ id: prompt, prompt, turns }))
  const agent = await serve(createMockAgent({ scenarios, speed: Number.POSITIVE_INFINITY }).fetch)
  const launch = () =>
    startUpshot([agent.url, '--port', '0', '--data-dir', folder, '--config', file], {
      cwd: folder,
      env: { ...env, OUT: join(folder, 'out.jsonl') },
    })
  let launcher = await launch()
  onTestFinished(async () => {
    await launcher.stop('SIGKILL')
    agent.stop()
    rmSync(folder, { recursive: true })
  })
  const page = pageOf((path, init) => launcher.fetch(path, init))
  return {
    ...page,
    folder,
    project,
    agent,
    signal: (name) => process.kill(launcher.pid, name),
    start: (text = 'Go.', cwd = project) => page.start(text, { agent: 'dev-team', cwd }),
    /** What hooks have appended to $OUT. */
    received: () => linesOf(join(folder, 'out.jsonl')),
    audited: () => linesOf(join(folder, 'audit.jsonl')),
    logOf: ({ id }) => join(folder, 'conversations', `${id}.jsonl`),
    async restart(signal) {
      await launcher.stop(signal)
      launcher = await launch()
    },
  }
}

/** Waits until the exchange at `index` has this many hook reports, none still running. */
export const reportsOf = (chat, count = 1, index = 0) =>
  chat.until(() => {
    const hooks = chat.exchanges()[index]?.hooks ?? []
    return hooks.length === count && hooks.every(({ status }) => status !== 'running') && hooks
  })

/** A server that gives these responses in turn, and the last one from then on. */
export async function webhook(...responses) {
  const posts = []
  const server = await serve(async (request) => {
    posts.push({ at: Date.now(), headers: Object.fromEntries(request.headers), body: await request.json() })
    return (responses.length > 1 ? responses.shift() : responses[0])()
  })
  onTestFinished(() => server.stop())
  return { url: server.url, posts }
}
