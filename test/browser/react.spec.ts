import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from '@playwright/test'
import { build, preview } from 'vite'
import { checkHost } from '../apps/check-host'
import { VITE_APP, writeFiles } from '../apps/files'
import { expectAccessible } from '../support/page'

const PROJECT = join(import.meta.dirname, '../..')

test('@slow: the built React library works in an app whose styles clash with its own', async ({ page }) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'upshot-host-')))
  writeFiles(root, VITE_APP)
  symlinkSync(join(PROJECT, 'node_modules'), join(root, 'node_modules'), 'junction')
  const config = {
    root,
    configFile: false,
    logLevel: 'error',
    resolve: { alias: [{ find: /^upshot-chat\//, replacement: join(PROJECT, 'dist/react/') }] },
    build: { minify: false, cssMinify: 'lightningcss', reportCompressedSize: false },
    preview: { host: '127.0.0.1', port: 0 },
  }
  await build(config)
  const server = await preview(config)
  try {
    await checkHost(page, server.resolvedUrls.local[0])
    await expectAccessible(page, '[data-part=answer]')
  } finally {
    await server.close()
    rmSync(root, { recursive: true })
  }
})
