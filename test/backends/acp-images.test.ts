import { expect, test } from 'vitest'
import { TrackedCall } from '../../src/backends/acp/tracked-call'

test('an image in an ACP result becomes an image, and no text', () => {
  const content = [
    { type: 'content', content: { type: 'text', text: 'Captured.' } },
    { type: 'content', content: { type: 'image', mimeType: 'image/png', data: 'AAAA' } },
  ]
  const events = new TrackedCall('R', { toolCallId: 'a' }).update(
    { toolCallId: 'a', status: 'completed', content },
    true,
  )
  expect(events.at(-1)).toMatchObject({ output: 'Captured.', images: [{ mediaType: 'image/png', data: 'AAAA' }] })
})
