import { render, screen } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { ChatProvider, createChat } from '../../src/chat/chat'
import { createDrafts } from '../../src/chat/drafts'
import { App } from '../../src/ui/app'
import { mockOf } from '../mock/client'
import { startEngine } from './engine'

export const part = (name) => document.querySelector(`[data-part="${name}"]`)

/** The whole page, with the engine and the mock behind it, after it has sent the prompt for `turns`. `between` can delay the page's requests. */
export async function renderChat(turns, agent = mockOf(turns).fetch, between = (fetch) => fetch) {
  history.replaceState(null, '', '/')
  for (const storage of [sessionStorage, localStorage]) storage.clear()
  const app = startEngine(agent)
  render(
    <ChatProvider chat={createChat(between(app.engineFetch), { drafts: createDrafts() })}>
      <App />
    </ChatProvider>,
  )
  const user = userEvent.setup()
  await user.type(screen.getByRole('textbox', { name: 'Message' }), 'Go.{Enter}')
  const press = async (name) => user.click(await screen.findByRole('button', { name }))
  return { ...app, user, press }
}
