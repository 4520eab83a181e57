import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stringify } from 'smol-toml'
import { createMockAgent } from '../../src/mock/docker-agent/server'
import { linesOf } from '../support/hooked'
import { serve, startUpshot } from '../support/launcher'
import { AGAIN, STRICT } from './plan'

const HOOKS = [
  { event: 'Stop', command: `if grep -q ${STRICT}; then echo ${AGAIN} >&2; exit 2; fi` },
  { event: 'StopFailure', command: 'cat > /dev/null' },
]

/** A data folder, a launcher on it and a mock behind that, with the means to break each link. */
export async function startSite() {
  const folder = mkdtempSync(join(tmpdir(), 'upshot-faults-'))
  const scenarios = []
  const prompts = []
  const mock = createMockAgent({ scenarios, speed: 30 })
  const agent = await serve(async (request) => {
    const { pathname } = new URL(request.url)
    if (request.method === 'GET') return mock.fetch(request)
    const body = await request.text()
    const { method, headers, signal } = request
    const response = await mock.fetch(new Request(request.url, { method, headers, body, signal }))
    // A 409 has no side effects, and the adapter is meant to try again after one.
    if (pathname.includes('/agent/') && response.status !== 409) prompts.push(`${pathname} ${body}`)
    return response
  })

  function launch(hooks) {
    const config = join(folder, 'config.toml')
    writeFileSync(config, hooks ? stringify({ hooks: HOOKS }) : '')
    return startUpshot([agent.url, '--port', '0', '--data-dir', folder, '--config', config], { cwd: folder })
  }
  let launcher = launch(false)
  await launcher
  const feeds = new Set()

  return {
    scenarios,
    /** Each prompt that the backend took, with its session. */
    prompts,
    /** The number of exchanges in each conversation that has been checked. */
    checked: new Map(),
    /** It waits out a restart, which spares a follower its back-off. */
    async fetch(path, init) {
      const running = await launcher
      if (!path.includes('/feed')) return running.fetch(path, init)
      const cutter = new AbortController()
      const cut = () => cutter.abort()
      init.signal.throwIfAborted()
      init.signal.addEventListener('abort', cut)
      feeds.add(cut)
      return running.fetch(path, { ...init, signal: cutter.signal })
    },
    cutFeeds() {
      for (const cut of feeds) cut()
      feeds.clear()
    },
    cutBackend() {
      for (const { socket } of agent.requests.splice(0)) socket.destroy()
    },
    async kill(hooks) {
      launcher = launcher.then((old) => old.stop('SIGKILL')).then(() => launch(hooks))
      await launcher
    },
    audited: () => linesOf(join(folder, 'audit.jsonl')),
    /** A status can be idle between a run and its hooks. Only the log says that nothing more will follow. */
    isSettled(id) {
      const log = readFileSync(join(folder, 'conversations', `${id}.jsonl`), 'utf8')
      return [...log.matchAll(/"unauditedFrom":(\w+)/g)].at(-1)?.[1] === 'null'
    },
    async close() {
      await (await launcher).stop('SIGKILL')
      agent.stop()
      rmSync(folder, { recursive: true })
    },
  }
}
