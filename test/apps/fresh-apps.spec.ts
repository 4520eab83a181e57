// Installs the packed package in new applications. It needs the npm registry, so `npm test` leaves it out.
import { execSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from '@playwright/test'
import { checkHost } from './check-host'
import { NEXT_APP_ROUTER, NEXT_PAGES_ROUTER, VITE_APP, writeFiles } from './files'

const folder = mkdtempSync(join(tmpdir(), 'upshot-apps-'))
// npm points the scripts that it runs at this project, which would misdirect the inner npm.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(config_local_prefix|package_|lifecycle_)/i.test(name),
)
const env = { ...Object.fromEntries(inherited), NEXT_TELEMETRY_DISABLED: '1', NO_COLOR: '1', FORCE_COLOR: '0' }
const run = (command, cwd) => execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' })
let tarball

test.beforeAll(() => {
  const packed = run(
    `npm pack --json --ignore-scripts --pack-destination "${folder}"`,
    join(import.meta.dirname, '../..'),
  )
  tarball = join(folder, JSON.parse(packed)[0].filename)
})
test.afterAll(() => rmSync(folder, { recursive: true, maxRetries: 3 }))

async function checkServer(page, cwd, args) {
  const server = spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] })
  const closed = once(server, 'close')
  try {
    const url = await new Promise((resolve, reject) => {
      server.stdout.on('data', (data) =>
        /http:\/\/127\.0\.0\.1:\d+/.exec(data)?.forEach((found) => resolve(`${found}/`)),
      )
      void closed.then(() => reject(new Error('The server ended before it listened.')))
    })
    await checkHost(await page.context().newPage(), url)
  } finally {
    for (const open of page.context().pages().slice(1)) await open.close()
    server.kill()
    await closed
  }
}

const VITE = ['node_modules/vite/bin/vite.js', '--host', '127.0.0.1', '--port', '0']
const NEXT = [['node_modules/next/dist/bin/next', 'start', '--hostname', '127.0.0.1', '--port', '0']]

for (const [tool, react, files, servers] of [
  ['vite', 18, VITE_APP, [VITE, VITE.toSpliced(1, 0, 'preview')]],
  ['vite', 19, VITE_APP, [VITE, VITE.toSpliced(1, 0, 'preview')]],
  ['next', 18, NEXT_PAGES_ROUTER, NEXT],
  ['next', 19, NEXT_APP_ROUTER, NEXT],
])
  test(`a new ${tool} app on React ${react} has a whole conversation`, async ({ page }) => {
    const app = join(folder, `${tool}-${react}`)
    writeFiles(app, { ...files, 'package.json': '{"private":true}' })
    run(`npm install --no-audit --no-fund ${tool} react@${react} react-dom@${react} "${tarball}"`, app)
    console.log(run('npm ls --depth 0', app).split('\n').slice(1).join(' '))
    run(`npx --no ${tool} build`, app)
    for (const args of servers) await checkServer(page, app, args)
  })
