import { cpus } from 'node:os'
import { fileURLToPath } from 'node:url'
import { gzipSync } from 'node:zlib'
import { buildSync } from 'esbuild'
import { GROWING_BLOCKS, HOSTILE } from './inputs.mjs'

const NAMES = ['markdown-it', 'marked', 'lezer', 'mdast']
const files = NAMES.map((name) => new URL(`parsers/${name}.mjs`, import.meta.url))
const parsers = await Promise.all(files.map(async (file) => (await import(file)).parse))

/** CPU time, since the clock would count whatever else the machine is doing. */
function cpuTime(parse, texts) {
  const start = process.cpuUsage()
  for (const text of texts) parse(text)
  const { user, system } = process.cpuUsage(start)
  return (user + system) / 1000
}

function medianOfThree(parse, texts) {
  try {
    const times = [0, 1, 2].map(() => cpuTime(parse, texts)).sort((a, b) => a - b)
    return `${Math.round(times[1])} ms`
  } catch {
    return 'throws'
  }
}

function gzippedSize(file) {
  const options = { entryPoints: [fileURLToPath(file)], bundle: true, minify: true, format: 'esm', write: false }
  return `${(gzipSync(buildSync(options).outputFiles[0].contents).length / 1000).toFixed(1)} kB`
}

const row = (label, cells) => console.log(`| ${[label, ...cells].join(' | ')} |`)
const timings = (texts) => parsers.map((parse) => medianOfThree(parse, texts))

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`)
row('Input', NAMES)
row('---', Array(NAMES.length).fill('--:'))
row(`Growing blocks, ${GROWING_BLOCKS.length} parses`, timings(GROWING_BLOCKS))
for (const [label, text] of Object.entries(HOSTILE)) row(label, timings([text]))
row('Minified and gzipped', files.map(gzippedSize))
