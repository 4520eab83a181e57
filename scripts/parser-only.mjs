import { readFileSync } from 'node:fs'

const QUERY = '?parser-only'
const PUNYCODE = 'import punycode from "punycode.js";'

/** Each module of markdown-it that the page never runs, with a stand-in for its export. */
const UNUSED = {
  renderer: 'var Renderer = class {}',
  'rules_core/replacements': 'function replace() {}',
  'rules_core/smartquotes': 'function smartquotes() {}',
  'common/html_blocks': '',
  'common/html_re': '',
  'rules_block/html_block': 'function html_block() { return false }',
  'rules_inline/html_inline': 'function html_inline() { return false }',
}

/**
 * The page draws markdown-it's tokens itself, with HTML and the typographer off. A bundler cannot tell that those parts are
 * unused, so this gives `src/ui/markdown` a copy without them. Exports still get the whole library.
 */
export const parserOnly = {
  name: 'parser-only',
  apply: 'build',
  enforce: 'pre',
  async resolveId(source, importer) {
    if (source !== 'markdown-it' || !importer?.includes('/src/ui/markdown/')) return null
    return (await this.resolve(source, importer)).id + QUERY
  },
  load(id) {
    if (!id.endsWith(QUERY)) return null
    let code = readFileSync(id.slice(0, -QUERY.length), 'utf8')
    for (const [name, standIn] of Object.entries(UNUSED)) {
      const region = new RegExp(`//#region src/${name}\\.ts\n[^]*?//#endregion`)
      if (!region.test(code)) throw new Error(`markdown-it no longer has ${name}. Update scripts/parser-only.mjs.`)
      code = code.replace(region, standIn)
    }
    // Every address goes through `URL`, which writes a host in Punycode itself.
    if (!code.includes(PUNYCODE))
      throw new Error('markdown-it no longer imports punycode. Update scripts/parser-only.mjs.')
    return code.replace(PUNYCODE, 'const punycode = { toASCII: (host) => host };')
  },
}
