import { expect, test } from 'vitest'
import { contentHider, errorHider } from '../../src/backends/secrets'

const HEADERS = {
  authorization: 'Bearer a/b&c<d>e"f',
  cookie: 'sid=cookie-value; theme=dark',
  'x-auth-user': 'jonathan',
  'x-team': 'platform-team',
}

test.each([
  ['a/b&c<d>e"f', '[hidden]', '[hidden]'],
  ['a\\/b\\u0026c\\u003Cd\\u003ee\\"f', '[hidden]', '[hidden]'],
  ['no such cookie-value', 'no such [hidden]', 'no such [hidden]'],
  ['rm /home/jonathan', 'rm /home/jonathan', 'rm /home/[hidden]'],
  ['platform-team', 'platform-team', '[hidden]'],
])('%s', (text, inContent, inError) => {
  expect([contentHider(HEADERS)(text), errorHider(HEADERS)(text)]).toEqual([inContent, inError])
})

test('with no credential nothing is hidden', () => {
  expect(contentHider()('text')).toBe('text')
})
