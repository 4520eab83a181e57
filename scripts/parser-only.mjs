import { readFileSync } from 'node:fs'

const QUERY = '?parser-only'

/** Each import that the page needs only in part, with what replaces it. */
const IMPORTS = {
  // Every address goes through `URL`, which writes a host in Punycode itself.
  'import punycode from "punycode.js";': 'const punycode = { toASCII: (host) => host };',
  'import * as ucmicro from "uc.micro";':
    'import { P as ucP, S as ucS } from "uc.micro"; const ucmicro = { P: ucP, S: ucS };',
  // An address is shown as it was written, so none is decoded.
  'import * as mdurl from "mdurl";':
    'import { encode as encodeUrl, format as formatUrl, parse as parseUrl } from "mdurl"; const mdurl = { encode: encodeUrl, format: formatUrl, parse: parseUrl };',
}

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
    for (const [line, standIn] of Object.entries(IMPORTS)) {
      if (!code.includes(line)) throw new Error(`markdown-it no longer has '${line}'. Update scripts/parser-only.mjs.`)
      code = code.replace(line, standIn)
    }
    return code
  },
}
