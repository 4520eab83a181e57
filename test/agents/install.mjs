// Installs an agent's pinned packages into a cache outside the project, with each registry's own client.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import envPaths from 'env-paths'

const CACHE = resolve(process.env.UPSHOT_AGENTS_CACHE || join(envPaths('upshot', { suffix: '' }).cache, 'agents'))

/** Most of the npm agents need Node 22, and Upshot's own tests also run on Node 20. */
const NODE = { node: '22.24.0' }

const pinned = (packages, separator) => Object.entries(packages).map(([name, version]) => name + separator + version)

const REGISTRIES = {
  npm: {
    bin: 'node_modules/.bin',
    commands: (folder, packages) => [
      ['npm', 'install', '--prefix', folder, '--no-audit', '--no-fund', '--save-exact', ...pinned(packages, '@')],
    ],
  },
  pypi: {
    bin: 'bin',
    commands: (folder, packages) => [
      [process.env.PYTHON || 'python3', '-m', 'venv', folder],
      [join(folder, 'bin/pip'), 'install', '--quiet', '--no-compile', ...pinned(packages, '==')],
    ],
  },
  conda: {
    bin: 'bin',
    commands: (folder, packages) => [
      [
        'micromamba',
        'create',
        '-qy',
        '-p',
        folder,
        '--override-channels',
        '-c',
        'conda-forge',
        ...pinned(packages, '='),
      ],
    ],
  },
}

/** A folder is named after its pins, so a changed pin installs afresh and agents with the same pins share one. */
export function environmentsOf({ packages }) {
  const wanted = [...Object.entries(packages), ...(packages.npm ? [['npm', NODE]] : [])]
  return wanted.map(([registry, pins]) => {
    const hash = createHash('sha256').update(JSON.stringify(pins)).digest('hex').slice(0, 10)
    const folder = join(CACHE, `${registry}-${Object.keys(pins)[0].replace(/\W+/g, '-').replace(/^-/, '')}-${hash}`)
    return { registry, pins, folder, bin: join(folder, REGISTRIES[registry].bin) }
  })
}

export function installAgent(agent) {
  for (const { registry, pins, folder } of environmentsOf(agent)) {
    const stamp = join(folder, '.installed')
    if (existsSync(stamp)) continue
    console.error(`Installing ${pinned(pins, ' ').join(', ')} into ${folder}`)
    // A folder without the stamp is what an interrupted install left behind.
    rmSync(folder, { recursive: true, force: true })
    mkdirSync(CACHE, { recursive: true })
    for (const [command, ...args] of REGISTRIES[registry].commands(folder, pins)) {
      const { status, error } = spawnSync(command, args, { cwd: CACHE, stdio: ['ignore', 2, 2] })
      if (error) throw new Error(`${command} could not be started (${error.message}). Install it, and run this again.`)
      if (status !== 0) throw new Error(`${command} failed with status ${status}. Its output is above.`)
    }
    writeFileSync(stamp, '')
  }
}
