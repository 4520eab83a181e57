import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { getRequestListener } from '@hono/node-server'

/** The built command, which `npm test` builds first. */
const UPSHOT = join(import.meta.dirname, '../../dist/launcher/upshot.js')

/** The address of a file that the built page loads. */
export const assetPath = () => `/assets/${readdirSync(join(UPSHOT, '../../page/assets'))[0]}`

/** Keeps the developer's own configuration, and its hooks, out of the tests. */
const NOWHERE = join(tmpdir(), 'upshot-no-home')
const ENV = {
  ...process.env,
  HOME: NOWHERE,
  XDG_CONFIG_HOME: NOWHERE,
  APPDATA: NOWHERE,
  UPSHOT_AGENT_PATH: '',
  // Node parses these at every start, and the tests' servers speak plain HTTP on loopback.
  NODE_EXTRA_CA_CERTS: undefined,
}

export function runUpshot(args, { input = '', interrupt, ...options } = {}) {
  return new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      [UPSHOT, ...args],
      { timeout: 25_000, ...options, env: { ...ENV, ...options.env } },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    )
    interrupt?.addEventListener('abort', () => child.kill('SIGINT'))
    child.stdin.on('error', () => {}).end(input)
  })
}

/** Starts a command that serves, and waits for the address that it prints. */
export async function startUpshot(args, { env, cwd } = {}) {
  const child = spawn(process.execPath, [UPSHOT, ...args], {
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { ...ENV, ...env },
    cwd,
  })
  const exited = once(child, 'close')
  let stderr = ''
  child.stderr.on('data', (data) => {
    stderr += data
  })
  const [line] = await Promise.race([once(child.stdout, 'data'), exited.then(() => [])])
  if (!line) throw new Error(`upshot did not start: ${stderr}`)
  async function stop(signal = 'SIGTERM') {
    child.kill(signal)
    await exited
  }
  const address = String(line).trim()
  const token = new URL(address).searchParams.get('token') ?? undefined
  const url = token ? new URL(address).origin : address
  const call = (path, init = {}) =>
    fetch(url + path, { ...init, headers: { ...init.headers, ...(token && { authorization: `Bearer ${token}` }) } })
  /** The address of a page, with the token. */
  const at = (path) => `${url}${path}${path.includes('?') ? '&' : '?'}token=${token}`
  return { address, url, at, token, fetch: call, stop, exited, pid: child.pid, stderr: () => stderr }
}

/** Puts a fetch handler on a loopback socket, and notes the requests that it gets. */
export async function serve(handler) {
  const requests = []
  const listener = getRequestListener(handler, { overrideGlobalObjects: false })
  const server = createServer((request, response) => {
    requests.push(request)
    void listener(request, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const stop = () => server.close().closeAllConnections()
  return { url: `http://127.0.0.1:${server.address().port}`, requests, stop }
}
