import { resolve } from 'node:path'
import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig, type Plugin } from 'vitest/config'
import { notices } from './scripts/notices.mjs'
import { parserOnly } from './scripts/parser-only.mjs'

/** A static host may send no headers of ours, and the page must reach whichever backend the person names. */
const STATIC_POLICY =
  "default-src 'self'; connect-src *; img-src 'self' http: https: data: blob:; object-src 'none'; base-uri 'none'; form-action 'none'"

const staticFiles: Plugin = {
  name: 'static-files',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: STATIC_POLICY } },
    { tag: 'meta', attrs: { name: 'referrer', content: 'no-referrer' } },
  ],
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'upshot.json', source: '{}\n' })
  },
}

/** KaTeX names each font in three formats, and every supported browser takes the first. */
const woff2Only: Plugin = {
  name: 'woff2-only',
  enforce: 'pre',
  transform: (code, id) =>
    id.endsWith('katex.min.css') ? code.replace(/,url\([^)]+\.(woff|ttf)\) format\([^)]+\)/g, '') : null,
}

/** The core only reads streams, so the adapters that the registry can load are left out of its one module. */
const coreWithoutAdapters: Plugin = {
  name: 'core-without-adapters',
  enforce: 'pre',
  applyToEnvironment: ({ name }) => name === 'core',
  load: (id) => (/\/backends\/[^/]+\/adapter\.ts$/.test(id) ? 'export {}' : null),
}

/**
 * Chromium then compiles the entry off the main thread as it loads, and not each function at its first call.
 * https://v8.dev/blog/explicit-compile-hints
 */
const compileHint: Plugin = {
  name: 'compile-hint',
  applyToEnvironment: ({ name }) => name === 'client',
  generateBundle: {
    order: 'post',
    handler(_, bundle) {
      for (const file of Object.values(bundle))
        if (file.type === 'chunk' && file.isEntry) file.code = `//# allFunctionsCalledOnLoad\n${file.code}`
    },
  },
}

/** These keep the first load small. */
const SMALLER_MODULES = {
  entities: resolve('src/ui/markdown/parse/entities.ts'),
  // The router brings this for React 17.
  'use-sync-external-store/shim/index.js': 'react',
}

const licences = notices()

const DOM = { environment: 'happy-dom', setupFiles: 'test/support/dom-setup.ts' }
/** These take too long for `npm test`. `npm run test:slow` runs them, and so does CI. */
const SLOW = [
  'test/{faults,fuzz}/*.test.*',
  'test/release/{tarball,manual}.test.ts',
  'test/launcher/{changes,commands,hooks}.test.ts',
  'test/ui/**/work.test.tsx',
]

export default defineConfig(({ command, mode }) => ({
  base: command === 'build' ? './' : '/',
  logLevel: command === 'build' ? 'warn' : 'info',
  plugins: [
    react(),
    tailwindcss(),
    woff2Only,
    compileHint,
    parserOnly,
    coreWithoutAdapters,
    licences.plugin,
    mode === 'static' && staticFiles,
  ],
  // The benchmark's pages import packages that are not installed here.
  optimizeDeps: { entries: ['index.html'] },
  worker: { format: 'es', plugins: () => [licences.forWorkers] },
  resolve: command === 'build' ? { alias: SMALLER_MODULES } : {},
  environments: {
    // Nothing is inlined, since the page's Content-Security-Policy allows no data: fonts.
    client: {
      build: {
        outDir: mode === 'static' ? 'dist/static' : 'dist/page',
        assetsInlineLimit: 0,
        modulePreload: { polyfill: false },
        reportCompressedSize: false,
        // The layout engine for diagrams is one module of 1.5 MB, and loads only for a diagram.
        chunkSizeWarningLimit: 1600,
      },
    },
    core: {
      consumer: 'server',
      build: {
        outDir: 'dist/core',
        minify: true,
        rolldownOptions: { input: { core: 'src/core/core.ts' }, platform: 'neutral', output: { codeSplitting: false } },
      },
      // Vitest would take this for its own, and transform every package for every test file.
      resolve: command === 'build' ? { noExternal: true } : {},
    },
    ssr: {
      build: {
        outDir: 'dist/launcher',
        target: 'node20',
        rolldownOptions: { input: { upshot: 'src/launcher/upshot.ts' } },
      },
      // The launcher is bundled whole, so that it needs nothing installed beside it.
      resolve: command === 'build' ? { noExternal: true } : {},
    },
  },
  test: {
    testTimeout: 60_000,
    maxWorkers: '100%',
    projects: [
      { extends: true, test: { name: 'node', include: ['test/**/*.test.ts'], exclude: ['test/team/**', ...SLOW] } },
      { extends: true, test: { name: 'slow-node', include: SLOW, exclude: ['**/*.tsx'] } },
      { extends: true, test: { name: 'team', include: ['test/team/*.test.ts'], fileParallelism: false } },
      { extends: true, test: { ...DOM, name: 'dom', include: ['test/**/*.test.tsx'], exclude: SLOW } },
      { extends: true, test: { ...DOM, name: 'slow-dom', include: SLOW, exclude: ['**/*.ts'] } },
    ],
  },
}))
