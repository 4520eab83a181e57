#!/usr/bin/env node
import { fileURLToPath } from 'node:url'

async function start(): Promise<void> {
  const { skipStartUpCollections } = await import('./tune-v8')
  skipStartUpCollections()
  const [{ main }, { servePageFiles }] = await Promise.all([import('./cli'), import('./page-files')])
  await main(process.argv.slice(2), (_, isTeam) =>
    servePageFiles(fileURLToPath(new URL('../page', import.meta.url)), isTeam),
  )
}

// The rest is loaded only after this, since an older Node would fail on it with no word of why.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
if (major > 20 || (major === 20 && minor >= 19)) void start()
else {
  process.stderr.write(`upshot: this is Node ${process.versions.node}, and Upshot needs 20.19 or later.\n`)
  process.exitCode = 1
}
