// What `npm start`, `npm run dev` and `npm test` need on a fresh clone. It must run before anything is installed.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('..', import.meta.url))

/** Runs a command line in the project. Its output goes to standard error unless `stdio` says otherwise. */
export function succeeds(command, options = {}) {
  return spawnSync(command, { cwd: root, shell: true, stdio: ['ignore', 2, 2], ...options }).status === 0
}

export function mustRun(command, options) {
  if (succeeds(command, options)) return
  console.error(`upshot: "${command}" failed.`)
  process.exit(1)
}

function digest(paths, hash = createHash('sha256')) {
  for (const path of paths) {
    const full = join(root, path)
    if (statSync(full).isDirectory())
      digest(
        readdirSync(full)
          .sort()
          .map((name) => join(path, name)),
        hash,
      )
    else hash.update(path).update(readFileSync(full))
  }
  return hash
}

/** Contents decide, not times, which a checkout or a copy sets as it likes. */
function refresh(stampPath, inputs, command) {
  const stamp = join(root, stampPath)
  const wanted = digest(inputs).digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return
  mustRun(command)
  writeFileSync(stamp, wanted)
}

function checkNode() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  // What Vite supports. The built launcher runs on any Node from 20.19.
  if (!(major === 20 ? minor >= 19 : major === 22 ? minor >= 12 : major > 22)) {
    console.error(`upshot: this is Node ${process.versions.node}, and Upshot needs 22.12 or later, or 20 from 20.19.`)
    process.exit(1)
  }
}

export function install() {
  checkNode()
  refresh('node_modules/.upshot-stamp', ['package-lock.json'], 'npm install --include=dev --no-save')
}

export function build() {
  checkNode()
  const inputs = [
    'src',
    'scripts',
    'LICENSE',
    'index.html',
    'vite.config.ts',
    'vite.react.config.ts',
    'package.json',
    'package-lock.json',
  ]
  refresh('dist/launcher/.stamp', inputs, 'npm run --silent build')
}

/** npm moves to the project's folder, but paths on the command line are meant from where it was typed. */
export function returnToCaller() {
  process.chdir(process.env.INIT_CWD ?? '.')
}
