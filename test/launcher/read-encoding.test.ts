import { expect, test } from 'vitest'
import { runUpshot } from '../support/launcher'

const input = Buffer.from('data: {"choices":[{"delta":{"content":"5 \x80"}}]}\n\ndata: [DONE]\n\n', 'latin1')

test('a file with no known encoding is read only once that is named', async () => {
  const read = (...options) => runUpshot(['read', '-', ...options], { input })
  expect(await read()).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('--encoding') })
  expect(await read('--encoding', 'windows-1252')).toMatchObject({ status: 0, stdout: '5 €\n' })
  expect(await read('--encoding', 'morse')).toMatchObject({ status: 2, stderr: expect.stringContaining('"morse"') })
})
