// Builds upshot-chat/react and its style sheet. Everything but React is bundled.
import { resolve } from 'node:path'
import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig, type Plugin } from 'vite'
import { notices } from './scripts/notices.mjs'
import { scopeCss } from './scripts/scope-css.mjs'

/** A library's build would inline KaTeX's fonts. As files, they load only for a formula. Every supported browser takes WOFF2. */
const fontFiles: Plugin = {
  name: 'font-files',
  enforce: 'pre',
  transform: (code, id) =>
    id.endsWith('katex.min.css')
      ? code.replace(/,url\([^)]+\.(woff|ttf)\) format\([^)]+\)/g, '').replaceAll('.woff2)', '.woff2?no-inline)')
      : null,
}

const scopedStyles: Plugin = {
  name: 'scoped-styles',
  enforce: 'post',
  generateBundle(_, bundle) {
    const sheet = bundle['react.css']
    if (sheet?.type !== 'asset') throw new Error('The build made no react.css.')
    // Vite writes the fonts' paths as if the style sheet lay among the chunks.
    sheet.source = scopeCss(String(sheet.source).replaceAll('?no-inline', '').replaceAll('url(../', 'url(./'))
    delete bundle['styles.js']
  },
}

const licences = notices()

export default defineConfig({
  base: './',
  logLevel: 'warn',
  plugins: [react(), tailwindcss(), fontFiles, scopedStyles, licences.plugin],
  worker: { plugins: () => [licences.forWorkers] },
  resolve: {
    alias: {
      entities: resolve('src/ui/markdown/parse/entities.ts'),
      './start-worker': resolve('src/react/highlight/start-worker.ts'),
    },
  },
  build: {
    outDir: 'dist/react',
    reportCompressedSize: false,
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    lib: {
      formats: ['es'],
      cssFileName: 'react',
      // With an entry each, the hook and the components stay in separate files, which a bundler can leave out whole.
      entry: {
        react: 'src/react/react.ts',
        hook: 'src/react/use-agent-chat.ts',
        chat: 'src/react/chat.tsx',
        parts: 'src/react/parts.tsx',
        styles: 'src/react/styles.ts',
      },
    },
    rolldownOptions: {
      external: /^react(-dom)?(\/|$)/,
      output: { postBanner: "'use client';", chunkFileNames: 'chunks/[name]-[hash].js', minify: true },
    },
  },
})
