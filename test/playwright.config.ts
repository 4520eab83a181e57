import { defineConfig } from '@playwright/test'

export default defineConfig({
  outputDir: '../test-results',
  reporter: 'list',
  forbidOnly: true,
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: {
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH,
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--no-first-run',
        '--disable-gpu',
        '--no-proxy-server',
      ],
    },
  },
  projects: [
    { name: 'browser', testDir: 'browser', fullyParallel: true, grepInvert: /@long|@slow/ },
    { name: 'slow', testDir: 'browser', fullyParallel: true, grep: /@slow/ },
    {
      name: 'firefox',
      testDir: 'browser',
      testMatch: '{answer,asks,protocols,static-build,survival}.spec.ts',
      // `@chromium` marks a test that needs Chromium's own protocol, to set a click's count or to break a request.
      grepInvert: /@long|@slow|@chromium/,
      // This drives an ordinary Firefox over WebDriver BiDi. Playwright 1.65 needs a command that Firefox 157 lacks.
      use: {
        browserName: 'firefox',
        channel: 'moz-firefox',
        launchOptions: { executablePath: process.env.FIREFOX_PATH },
      },
    },
    { name: 'long', testDir: 'browser', fullyParallel: true, grep: /@long/ },
    { name: 'team', testDir: 'team', testMatch: '*.spec.ts' },
    { name: 'live', testDir: 'live' },
    { name: 'apps', testDir: 'apps', outputDir: '../test-results/apps', timeout: 300_000 },
    { name: 'nginx', testDir: 'nginx' },
    { name: 'agents', testDir: 'agents', outputDir: '../test-results/agents', timeout: 180_000 },
  ],
})
