import { expect, test } from 'vitest'
import { Secrets } from '../../src/engine/redaction/secrets'
import { StreamRedactor } from '../../src/engine/redaction/stream-redactor'

const SECRET = 'sk-sesame-1234'
const SILENCE = null

/** What is in sight after these pieces of one text. */
function shown(pieces) {
  const masker = new StreamRedactor([new Secrets([SECRET])])
  const entries = pieces.flatMap((delta) =>
    delta === SILENCE ? masker.releaseHarmless() : masker.redact({ at: 0, type: 'text', sessionId: 'R', delta }),
  )
  return entries.map(({ delta }) => delta).join('')
}

test.each([
  [['Two files'], ''],
  [['Two files', SILENCE], 'Two files'],
  [['Two files', SILENCE, ' changed.'], 'Two files changed.'],
  [['Key: sk', SILENCE, '-sesame', SILENCE, '-1234.'], 'Key: sk[hidden].'],
  [['Key: s', SILENCE, 'k', SILENCE, '-sesame-1234', '.'], 'Key: sk[hidden].'],
  [['Key: sk-ses', SILENCE], ''],
])('%j shows %j', (pieces, text) => expect(shown(pieces)).toBe(text))

test('a secret is masked wherever it is cut, in two or in three', () => {
  const text = `Use ${SECRET}, or ${SECRET}.`
  for (let one = 1; one < text.length; one++)
    for (let two = one; two < text.length; two++)
      expect(shown([text.slice(0, one), text.slice(one, two), text.slice(two)])).toBe('Use [hidden], or [hidden].')
})
