// U: Upshot's <Chat> with its defaults, from the built package.
import { createRoot } from 'react-dom/client'
import '../../../dist/react/react.css'
import { Chat } from '../../../dist/react/react.js'

createRoot(document.querySelector('#root')).render(<Chat url="/api/chat" style={{ height: '100dvh' }} />)
