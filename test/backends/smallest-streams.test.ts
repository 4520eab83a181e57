import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { connect, eventStream, runOn, URL_OF_AGENT } from '../support/adapters'

const page = readFileSync(new URL('../../docs/backends.md', import.meta.url), 'utf8')

test.each([
  ['ag-ui', ''],
  ['ai-sdk', ''],
  ['openai', '/chat/completions'],
])('the smallest %s stream in the docs is detected and answers, and needs its last frame', async (protocol, path) => {
  const frames = page.split(`\`\`\`sse ${protocol}\n`)[1].split('```')[0].split('\n\n')
  async function play(sent) {
    const server = ({ method }) =>
      method === 'POST' ? eventStream(sent.join('\n\n')) : new Response(null, { status: 404 })
    const { backend } = await connect(server, undefined, { url: URL_OF_AGENT + path })
    await backend.check()
    return [(await runOn(backend)).outline, backend.protocol]
  }
  expect(await play(frames)).toEqual(['=> final "Hello"', protocol])
  expect(await play(frames.slice(0, -1))).toEqual(['=> interrupted "Hello"', protocol])
})
