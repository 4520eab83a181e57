import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  plugins: [react(), tailwindcss()],
  worker: { format: 'es' },
  environments: {
    // Nothing is inlined, since the page's Content-Security-Policy allows no data: fonts.
    client: { build: { outDir: 'dist/page', assetsInlineLimit: 0, reportCompressedSize: false } },
    ssr: {
      build: {
        outDir: 'dist/launcher',
        target: 'node20',
        copyPublicDir: false,
        rolldownOptions: { input: { upshot: 'src/launcher/upshot.ts' } },
      },
      // The launcher is bundled whole, so that it needs nothing installed beside it.
      resolve: process.argv.includes('build') ? { noExternal: true } : {},
    },
  },
  test: {
    testTimeout: 30_000,
    projects: [
      { extends: true, test: { name: 'node', include: ['test/**/*.test.ts'] } },
      {
        extends: true,
        test: {
          name: 'dom',
          include: ['test/**/*.test.tsx'],
          environment: 'happy-dom',
          setupFiles: 'test/support/dom-setup.ts',
        },
      },
    ],
  },
})
