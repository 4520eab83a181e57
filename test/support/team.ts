import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stringify } from 'smol-toml'
import { createEngineClient } from '../../src/chat/engine-client'
import { serve, startUpshot } from './launcher'

export const PROXY_SECRET = 'a-secret-of-the-proxy'
export const [OWNER, OTHER, ADMIN] = ['owner@example.com', 'other@example.com', 'admin@example.com']

/**
 * A team server behind a pretend proxy, with `agent` as its backend. `onEnd` takes each step of the clean-up. With a
 * `database` in `team`, `addReplica` starts more.
 */
export async function startTeam(agent, onEnd, { team = {}, backend = {}, port = 0, ...rest } = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'upshot-team-')))
  const [configPath, dataDir] = [join(folder, 'config.toml'), join(folder, 'data')]
  const server = await serve(agent.fetch)
  const signIn = team.oidc ? {} : { proxy: { header: 'X-Forwarded-Email', secret: '${PROXY_SECRET}' } }
  const backends = [{ name: 'shared', ...(!backend.acp && { url: server.url + (agent.path ?? '') }), ...backend }]
  const configure = (changes = {}) =>
    writeFileSync(
      configPath,
      stringify({
        ...rest,
        backends,
        team: { allow: ['*@example.com'], admins: [ADMIN], ...signIn, ...team, ...changes },
      }),
    )
  configure()
  const replicas = []
  async function addReplica(own = 0) {
    const env = { PROXY_SECRET, OUT: join(folder, 'out.jsonl') }
    const replica = await startUpshot(['serve', '--config', configPath, '--port', String(own), '--data-dir', dataDir], {
      cwd: folder,
      env,
    })
    replicas.push(replica)
    return { ...replica, url: new URL(replica.address).origin }
  }
  onEnd(async () => {
    await Promise.all(replicas.map((replica) => replica.stop('SIGKILL')))
    server.stop()
    rmSync(folder, { recursive: true })
  })
  const first = await addReplica(port)

  /** `via` gives the replica for each request, as a load balancer would. */
  function as(email, via = () => first) {
    const proof = email.startsWith('upshot_')
      ? { authorization: `Bearer ${email}` }
      : { 'x-forwarded-email': email, 'upshot-proxy-secret': PROXY_SECRET }
    const send = (path, init = {}) => fetch(via().url + path, { ...init, headers: { ...init.headers, ...proof } })
    const call = (method, path, body?) =>
      send(`/api/v1${path}`, { method, body: typeof body === 'string' ? body : JSON.stringify(body) })
    const client = createEngineClient(send)
    return { send, call, request: (method, path, body?) => client.request(method, path, body) }
  }
  const hooked = () => readFileSync(join(folder, 'out.jsonl'), 'utf8')
  return { ...first, folder, dataDir, configPath, configure, server, addReplica, as, hooked }
}
