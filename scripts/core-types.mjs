// Writes the declarations of upshot-chat/core: only those that its entry reaches, with the extensions that Node wants.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { mustRun, root } from './prepare.mjs'

const all = mkdtempSync(join(tmpdir(), 'upshot-types-'))
mustRun(`npx tsc -p src/core --outDir "${all}"`)
const wanted = new Set([join('core', 'core')])
for (const module of wanted) {
  const text = readFileSync(join(all, `${module}.d.ts`), 'utf8').replace(
    /(from |import\()['"]([^'"]+)['"]/g,
    (_, lead, path) => {
      if (!path.startsWith('.')) throw new Error(`The core's types would need ${path}, which its users do not have.`)
      wanted.add(join(dirname(module), path))
      return `${lead}'${path}.js'`
    },
  )
  const target = join(root, 'dist/core/types', `${module}.d.ts`)
  mkdirSync(dirname(target), { recursive: true })
  writeFileSync(target, text)
}
rmSync(all, { recursive: true })
