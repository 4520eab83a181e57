import { expect, test } from 'vitest'
import { parseAddress } from '../../src/backends/address'

test.each([
  [' http://127.0.0.1:8080/ ', 'http://127.0.0.1:8080'],
  ['localhost:8080', 'http://localhost:8080'],
  [':8080', 'http://127.0.0.1:8080'],
  ['HTTPS://Agent.test/team/?x#y', 'https://agent.test/team?x'],
])('%s is %s', (typed, address) => {
  expect(parseAddress(typed)).toBe(address)
})

test.each(['', 'file:///etc', 'http://', 'two words', '8080'])('"%s" is refused', (typed) => {
  expect(() => parseAddress(typed)).toThrow(/is not an HTTP address/)
})

test('a password in the address is refused without being repeated', () => {
  for (const typed of ['http://me:hunter2@agent.test', 'http://me:hunter2@agent.test:port']) {
    expect(() => parseAddress(typed)).toThrow(/^(?!.*hunter2).*user name or password/)
  }
})

test.each(['key', 'api-key', 'access_token', 'code'])(
  'a credential in "%s" is refused without being repeated',
  (name) => {
    expect(() => parseAddress(`agent.test/?v=1&${name}=hunter2`)).toThrow(/^(?!.*hunter2).*holds a credential/)
  },
)
