import { act, render, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { ChatProvider, createChat } from '../../src/chat/chat'
import { applyMessage } from '../../src/chat/store'
import { App } from '../../src/ui/app'
import { startEngine } from '../support/engine'
import { scripted } from '../support/scripted'
import { logsOf, said } from '../support/stored'
import { call, finish, prompt, result, root, text } from '../transcript/events'

const made = vi.hoisted(() => ({ elements: 0 }))

vi.mock('react/jsx-dev-runtime', async (original) => {
  const runtime = await original()
  return { ...runtime, jsxDEV: (...args) => (made.elements++, runtime.jsxDEV(...args)) }
})

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat()
const step = (id) => [text('Next.'), call(id, 'shell'), finish('tool_calls'), result(id)]

/** The whole page, with the elements that it makes for each batch of events and the exchanges that it has mounted. */
async function pageWith({ exchanges = 0, calls = 0, conversations = 0, open = false }) {
  history.replaceState(null, '', '/c/own')
  const files = logsOf({
    own: times(exchanges + 1, () => said('Why?', 'Because.')),
    ...Object.fromEntries(times(conversations, (index) => [[`c${index}`, []]])),
  })
  const chat = createChat(startEngine(scripted().fetch, { files }).engineFetch)
  const { unmount } = render(
    <ChatProvider chat={chat}>
      <App />
    </ChatProvider>,
  )
  await screen.findAllByText('Because.')
  await screen.findByRole('heading', { name: 'own' })
  function feed(events) {
    const from = chat.store.getState().transcripts.get('own').cursor
    const message = {
      type: 'events',
      id: 'own',
      from,
      to: from + 1,
      lastAt: 0,
      events: events.map((it) => ({ ...it, at: 0 })),
    }
    made.elements = 0
    act(() => chat.store.setState((state) => applyMessage(state, message)))
    return made.elements
  }
  chat.folds.setState(open ? { [`own:${exchanges + 1}`]: true } : {})
  feed([prompt('Go.'), root(), ...times(calls + 2, (index) => step(`c${index}`))])
  const forCall = feed(step('last'))
  feed([text('word '.repeat(50))])
  const counts = { forCall, forText: feed([text('more ')]), mounted: document.querySelectorAll('article').length }
  unmount()
  return counts
}

test('a delta of the answer renders little, and no more after 2,000 exchanges, 1,000 calls or 500 conversations', async () => {
  const small = await pageWith({ calls: 4 })
  const large = await pageWith({ exchanges: 2000, calls: 1000, conversations: 500 })
  expect(small.forText).toBeGreaterThan(0)
  expect(large.forText).toBeLessThanOrEqual(Math.min(small.forText + 20, 60))
  expect(large.forCall).toBeLessThanOrEqual(small.forCall + 20)
  expect(large.mounted).toBeLessThan(20)
})

test('in an open fold, a new call renders no more after 640 others than after 64', async () => {
  const [few, many] = [await pageWith({ calls: 64, open: true }), await pageWith({ calls: 640, open: true })]
  expect(many.forCall).toBeLessThanOrEqual(few.forCall + 10)
})
