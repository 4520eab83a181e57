'use client'
// An application with two chats and styles of its own, which are chosen to clash with the chat's.
import { Chat } from 'upshot-chat/react'

const CLASHING = `
html { font-size: 62.5% }
body { margin: 0; font: italic 30px/3 serif; letter-spacing: 3px; text-align: center; color: purple }
#app button, #app p, #app textarea, #app li { background: red; margin: 17px; color: lime; text-transform: uppercase }
.column, .panel, .button, .flex { padding: 33px; display: inline }
.second { --upshot-accent: rgb(200, 0, 100) }
`
const views = {
  get_weather: {
    outsideFold: true,
    render: ({ args, output }) => <p data-testid="card" className="text-soft">{`${args.city}: ${output?.degrees}`}</p>,
  },
}

export function Host() {
  return (
    <div id="app">
      <style>{CLASHING}</style>
      <h1 className="sr-only">Host</h1>
      <section aria-label="First" style={{ height: 520 }}>
        <Chat url="/api/chat" views={views} />
      </section>
      <section aria-label="Second">
        <Chat url="/api/chat" theme="dark" className="second" style={{ height: 180 }} />
      </section>
    </div>
  )
}
