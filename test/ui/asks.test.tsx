import { screen, waitFor, within } from '@testing-library/react'
import { describe, expect, test } from 'vitest'
import { part, renderChat } from '../support/render-app'

async function asked(call, turn = {}) {
  const app = await renderChat([{ calls: [{ name: 'tool', args: {}, ...call }] }, { text: 'Done.', ...turn }])
  const card = await screen.findByRole('region', { name: 'Waiting for you' })
  // The card's content is loaded lazily.
  await within(card).findByRole('alert')
  async function sentTo(route) {
    await screen.findByRole('button', { name: 'Send' })
    return app.sent(route).map(({ body: { elicitation_id, ...body } }) => body)
  }
  return { ...app, card, sentTo }
}

describe('an approval', () => {
  test.each([
    [
      'a diff for an edit',
      { path: 'a.js', edits: [{ oldText: 'keep\nold', newText: 'keep\nnew' }] },
      /a\.js\s*keep- old\+ new/,
    ],
    ['edits that came as a string', { edits: '[{"oldText":"old","newText":"new"}]' }, /- old\+ new/],
    [
      'an edit with more in it than a diff shows',
      { edits: [{ oldText: 'a', newText: 'b', replaceAll: true }] },
      /"replaceAll": true/,
    ],
    ['arguments beside the command', { cmd: 'ls', cwd: '/etc' }, /cmdlscwd\/etc/],
    ['arguments that are not JSON', '{"cmd": rm', /\{"cmd": rm/],
    ['marks that would disguise a command', { cmd: 'ls\r\u202erm' }, /ls‹U\+000D›‹U\+202E›rm/],
  ])('shows %s', async (_, args, text) => {
    const { card } = await asked({ args, approval: true })
    expect(within(card).getByRole('group', { name: 'The whole action' })).toHaveTextContent(text)
  })

  test('is rejected with the reason given', async () => {
    const { user, press, sentTo } = await asked({ approval: true })
    await user.type(screen.getByRole('textbox', { name: 'Reason for rejecting' }), 'Not now')
    await press('Reject')
    expect(await sentTo('/resume')).toEqual([{ confirmation: 'reject', reason: 'Not now' }])
  })
})

test.each([
  ['Approve', 'Done.'],
  ['Reject', 'The agent stopped at its iteration limit.'],
])('the iteration limit takes %s', async (button, text) => {
  const { card, press } = await asked({}, { iterationLimit: 20 })
  expect(card).toHaveTextContent('root has reached its limit of 20 iterations')
  await press(button)
  expect(await screen.findByText(text)).toBeVisible()
  expect(part('ask')).toBeNull()
})

describe('a form', () => {
  test('lists a question with its described options, and is not sent empty', async () => {
    const oneOf = ['Postgres', 'SQLite'].map((name) => ({ const: name, description: `Use ${name}.` }))
    const properties = {
      db: { type: 'string', title: 'Database', description: 'Which database?', oneOf },
      own: { type: 'string', title: 'Other' },
    }
    const { user, press, sentTo } = await asked({ ask: { message: 'Say.', schema: { type: 'object', properties } } })
    const question = within(await screen.findByRole('group', { name: /Which database\?/ }))
    await user.click(question.getByRole('radio', { name: /Use Postgres/ }))
    await press('Clear')
    await press('Submit')
    await screen.findByText(/Nothing is filled in/)
    await user.click(question.getByRole('radio', { name: /Use SQLite/ }))
    await press('Submit')
    expect(await sentTo('/elicitation')).toEqual([{ action: 'accept', content: { db: 'SQLite' } }])
  })

  test('gives each field its type, and leaves out what was left empty', async () => {
    const properties = {
      size: {
        title: 'Size',
        oneOf: [
          { const: 1, title: 'Small' },
          { const: 2, title: 'Large' },
        ],
      },
      count: { type: 'integer' },
      secret: { type: 'string', format: 'password' },
      notify: { type: 'boolean', default: true },
      tags: { type: 'array', items: { enum: ['a', 'b'] } },
      extra: { type: 'object' },
      note: { type: ['string', 'null'] },
    }
    const { user, press, sentTo } = await asked({ ask: { message: 'Which?', schema: { type: 'object', properties } } })
    await user.click(await screen.findByRole('combobox', { name: 'Size' }))
    await user.click(await screen.findByRole('option', { name: /^Large/i }))
    await user.type(screen.getByRole('spinbutton', { name: 'count' }), '0')
    await user.click(screen.getByRole('checkbox', { name: 'b' }))
    expect(screen.getByLabelText('secret')).toHaveAttribute('type', 'password')
    await user.type(screen.getByRole('textbox', { name: 'extra' }), '{{"a":1')
    await press('Submit')
    expect(await screen.findByText('This is not valid JSON yet.')).toBeVisible()
    await user.type(screen.getByRole('textbox', { name: 'extra' }), '}')
    await press('Submit')
    expect(await sentTo('/elicitation')).toEqual([
      { action: 'accept', content: { size: 2, count: 0, notify: true, tags: ['b'], extra: { a: 1 } } },
    ])
  })

  test('gives the optional and shared types of a Pydantic model their own controls', async () => {
    const optional = (schema) => ({ anyOf: [schema, { type: 'null' }], default: null })
    const [colour, loop] = ['Colour', 'Loop'].map((name) => ({ $ref: `#/$defs/${name}` }))
    const properties = {
      copies: optional({ type: 'integer', exclusiveMinimum: 0 }),
      dry: optional({ type: 'boolean' }),
      ink: optional(colour),
      papers: optional({ type: 'array', items: colour }),
      key: optional({ type: 'string', format: 'password' }),
      scale: { anyOf: [{ type: 'number' }, { type: 'boolean' }] },
      loop,
    }
    const $defs = { Colour: { title: 'Colour', type: 'string', enum: ['red', 'green'] }, Loop: loop }
    const { user, press, sentTo } = await asked({ ask: { message: 'Print?', schema: { properties, $defs } } })
    await user.type(await screen.findByRole('spinbutton', { name: 'copies' }), '0')
    expect(await screen.findByText('It must be more than 0.')).toBeVisible()
    await user.type(screen.getByRole('spinbutton', { name: 'copies' }), '{Backspace}3')
    await user.click(screen.getByRole('checkbox', { name: 'dry' }))
    await user.click(await screen.findByRole('combobox', { name: 'ink' }))
    await user.click(await screen.findByRole('option', { name: /^green/ }))
    await user.click(screen.getByRole('checkbox', { name: 'red' }))
    await user.type(screen.getByRole('textbox', { name: 'scale' }), '1.5')
    expect(screen.getByLabelText('key')).toHaveAttribute('type', 'password')
    await press('Submit')
    expect(await sentTo('/elicitation')).toEqual([
      { action: 'accept', content: { copies: 3, dry: true, ink: 'green', papers: ['red'], scale: 1.5 } },
    ])
  })

  test.each([
    [undefined, 'Your answer', { response: 'x' }],
    [{ type: 'string' }, 'value', { value: 'x' }],
    [{ type: 'string', title: 'Name' }, 'Name', { Name: 'x' }],
  ])('with the schema %j is one field', async (schema, name, content) => {
    const { user, sentTo } = await asked({ ask: { message: 'Which?', schema } })
    await user.type(screen.getByRole('textbox', { name }), 'x{Enter}')
    expect(await sentTo('/elicitation')).toEqual([{ action: 'accept', content }])
  })

  test('keeps what was typed through a visit to another conversation', async () => {
    const { user, press } = await asked({ ask: { message: 'Which?' } })
    await user.type(screen.getByRole('textbox', { name: 'Your answer' }), 'Half')
    await press('New conversation')
    await user.click(await screen.findByRole('link', { name: /Needs you/ }))
    expect(await screen.findByRole('textbox', { name: 'Your answer' })).toHaveValue('Half')
  })

  test('can be declined, however odd its schema', async () => {
    const schema = {
      properties: { a: null, b: { type: 7, enum: 'x', title: {} }, c: { type: 'constructor' } },
      required: ['a'],
    }
    const { press, sentTo } = await asked({ ask: { message: 'Which?', schema } })
    await press('Decline')
    expect(await sentTo('/elicitation')).toEqual([{ action: 'decline' }])
  })
})

test.each([
  ['https://example.com/login', ['Open example.com']],
  ['javascript:alert(1)', []],
])('a request to open %s', async (url, links) => {
  const { card, press, sentTo } = await asked({ ask: { message: 'Sign in.', url } })
  expect(
    within(card)
      .queryAllByRole('link')
      .map((link) => link.textContent),
  ).toEqual(links)
  await press('Continue')
  expect(await sentTo('/elicitation')).toEqual([{ action: 'accept', content: {} }])
  await waitFor(() => expect(part('ask')).toBeNull())
})
