import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { Chat } from 'upshot-chat/react'
import 'upshot-chat/react.css'

function FileCard({ args, output, status }) {
  return (
    <details style={{ border: '1px solid #8886', borderRadius: 10, padding: '6px 12px' }}>
      <summary>{status === 'ok' ? `Read ${args.path}` : 'Reading…'}</summary>
      <pre style={{ overflow: 'auto' }}>{typeof output === 'string' ? output : JSON.stringify(output, null, 2)}</pre>
    </details>
  )
}

const views = { read_file: { render: FileCard, outsideFold: true } }

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <Chat url="/api/chat" theme="system" views={views} onStop={(payload) => console.log(payload)}>
      <h1>How can I help?</h1>
    </Chat>
  </StrictMode>,
)
