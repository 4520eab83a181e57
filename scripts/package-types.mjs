// Writes the declarations of the package's exports: only those that each entry reaches, with the extensions that Node wants.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { mustRun, root } from './prepare.mjs'

const all = mkdtempSync(join(tmpdir(), 'upshot-types-'))

/** `peers` are the packages that the entry's users have. */
function writeTypes(entry, peers) {
  const wanted = new Set([join(entry, entry)])
  for (const module of wanted) {
    const text = readFileSync(join(all, `${module}.d.ts`), 'utf8').replace(
      /(from |import\()['"]([^'"]+)['"]/g,
      (whole, lead, path) => {
        if (peers.includes(path)) return whole
        if (!path.startsWith('.'))
          throw new Error(`The types of ${module} would need ${path}, which users do not have.`)
        wanted.add(join(dirname(module), path))
        return `${lead}'${path}.js'`
      },
    )
    const target = join(root, 'dist', entry, 'types', `${module}.d.ts`)
    mkdirSync(dirname(target), { recursive: true })
    writeFileSync(target, text)
  }
}

mustRun(`npx tsc -p src/react --outDir "${all}"`)
writeTypes('core', [])
writeTypes('react', ['react'])
// TypeScript checks that an import of the style sheet resolves to a module.
writeFileSync(join(root, 'dist/react/types/style-sheet.d.ts'), 'export {}\n')
rmSync(all, { recursive: true })
