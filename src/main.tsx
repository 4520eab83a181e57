import './ui/theme.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { ChatProvider, createChat } from './chat/chat'
import { App } from './ui/app'

const chat = createChat((url, init) => fetch(url, init))

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <ChatProvider chat={chat}>
      <App />
    </ChatProvider>
  </StrictMode>,
)
