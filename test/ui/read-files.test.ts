import { expect, test } from 'vitest'
import { roomForPicture } from '../../src/transcript/attachments'
import { readFile } from '../../src/ui/composer/read-files'

const read = (bytes, type = '') => readFile(new File([bytes], 'a', { type }), 1000)

test.each([
  ['TypeScript, which browsers call a video', Buffer.from('café'), 'video/mp2t'],
  ['UTF-8 with a mark', Buffer.from('\ufeffcafé'), ''],
  ['UTF-16 with a mark', Buffer.from('\ufeffcafé', 'utf16le'), 'text/csv'],
  ['text named like a picture', Buffer.from('café'), 'image/png'],
])('%s is attached as text', async (_, bytes, type) => {
  expect((await read(bytes, type)).file).toMatchObject({ mediaType: 'text/plain', data: btoa('caf\xc3\xa9') })
})

test.each([
  ['windows-1252', Buffer.from('café', 'latin1'), 'café'],
  ['shift_jis', Buffer.from('956996bc2c909497ca', 'hex'), '品名,数量'],
  ['utf-16le', Buffer.from('name,count', 'utf16le'), 'name,count'],
])('%s is one of the readings that the person chooses from', async (encoding, bytes, text) => {
  const { file, ambiguous } = await read(bytes)
  expect(file).toBeUndefined()
  expect(ambiguous.readings).toContainEqual(expect.objectContaining({ encoding, text }))
})

test('UTF-8 that was cut in mid-character is the first reading, and is not offered for another encoding', async () => {
  const cut = await read(Buffer.from('品名,数量').subarray(0, -1))
  expect(cut.ambiguous.readings[0]).toMatchObject({ encoding: 'utf-8', text: '品名,数\ufffd' })
  expect((await read(Buffer.from('café', 'latin1'))).ambiguous.readings[0].encoding).toBe('windows-1252')
})

test.each([
  ['RIFF\x1a\0\0\0WEBPVP8L', 'image/webp'],
  ['%PDF-1.7\n', 'application/pdf'],
  ['PK\x03\x04\x14\0\0\0', 'application/octet-stream'],
])('the type of %j comes from its bytes', async (bytes, mediaType) => {
  expect((await read(Buffer.from(bytes, 'latin1'), 'image/png')).file).toMatchObject({ mediaType })
})

test('an empty file is named', async () => {
  expect(await read('')).toEqual({ note: 'a is empty, so it was not attached.' })
})

test.each([
  [[], [], 900],
  [[300], [], 600],
  [[], [5000, 5000], 300],
  [[], [100], 800],
])('beside %j and before %j, a picture has %i of 900 bytes', (attached, coming, room) => {
  const sized = (sizes) => sizes.map((size) => ({ size }))
  expect(roomForPicture(sized(attached), sized(coming), { kinds: [], maxBytes: 900 })).toBe(room)
})

test.each(['\0', '\x03'])('a log with a stray %j is attached as text, unchanged', async (stray) => {
  const log = `Started the nightly export${stray}\nFinished\n`
  expect((await read(Buffer.from(log))).file).toMatchObject({ mediaType: 'text/plain', data: btoa(log) })
})
