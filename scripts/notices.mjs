// Writes THIRD-PARTY-NOTICES.md beside a bundle, with the licence of each package that went into it.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './prepare.mjs'

const PACKAGE = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//
/** Their style sheets and fonts come in through CSS, so they are no modules of the bundle. */
const THROUGH_CSS = ['tailwindcss', '@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono']

const fenced = (text) => ['````text', text.trim(), '````'].join('\n')

function noticeOf(folder) {
  const { name, version, license, author, repository } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const files = readdirSync(folder).filter((file) => /^(licen[sc]e|notice|copying)/i.test(file))
  if (!license && files.length === 0) throw new Error(`${name} names no licence, so it cannot be bundled.`)
  const texts = files.map((file) => fenced(readFileSync(join(folder, file), 'utf8')))
  const facts = [
    license && `Licence: ${license}.`,
    files.length === 0 && author && `By ${author.name ?? author}.`,
    repository && `Source: ${repository.url ?? repository}`,
  ]
  return [`## ${name} ${version}`, facts.filter(Boolean).join(' '), ...texts].join('\n\n')
}

/** Shiki's package has only its own licence, and each grammar comes from a project with another. */
function grammarNotices(moduleIds) {
  const files = moduleIds.flatMap((id) => /@shikijs\/langs\/dist\/(.+)\.mjs/.exec(id)?.[1].concat('.json') ?? [])
  const sections = readFileSync(join(root, 'node_modules/tm-grammars/NOTICE'), 'utf8').split(/^=+$/m)
  return sections.flatMap((section) => {
    const names = /^Files: +(.*)/m.exec(section)?.[1].split(', ') ?? []
    const bundled = names.filter((name) => files.includes(name))
    return bundled.length > 0
      ? `## Grammars: ${bundled.join(', ')}\n\n${fenced(section.replace(/^Files:.*/m, ''))}`
      : []
  })
}

const modulesIn = (bundle) =>
  Object.values(bundle).flatMap(({ moduleIds = [] }) =>
    moduleIds.map((id) => id.replace(/^\0/, '').replaceAll('\\', '/')),
  )

/** Workers are bundled on their own, before the page that starts them, so they get a plugin that only takes note. */
export function notices() {
  const inWorkers = []
  return {
    forWorkers: {
      name: 'notices-of-workers',
      generateBundle: (_, bundle) => void inWorkers.push(...modulesIn(bundle)),
    },
    plugin: {
      name: 'notices',
      generateBundle(_, bundle) {
        const isPage = this.environment.name === 'client'
        const modules = [...modulesIn(bundle), ...(isPage ? inWorkers : [])]
        const styles = isPage
          ? THROUGH_CSS.filter((name) => !this.environment.config.build.lib || name === 'tailwindcss').map((name) =>
              join(root, 'node_modules', name),
            )
          : []
        const folders = new Set([...modules.flatMap((id) => PACKAGE.exec(id)?.[1] ?? []), ...styles])
        const sections = [
          "# Third-party notices\n\nThese files bundle what is listed below, each under its own licence. The rest is Upshot's:",
          fenced(readFileSync(join(root, 'LICENSE'), 'utf8')),
          ...new Set([...folders].map(noticeOf).sort()),
          ...grammarNotices(modules),
        ]
        this.emitFile({ type: 'asset', fileName: 'THIRD-PARTY-NOTICES.md', source: `${sections.join('\n\n')}\n` })
      },
    },
  }
}
