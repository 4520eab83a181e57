#!/usr/bin/env node
import { fileURLToPath } from 'node:url'
import { main } from './cli'
import { servePageFiles } from './page-files'

await main(process.argv.slice(2), () => servePageFiles(fileURLToPath(new URL('../page', import.meta.url))))
