// A: useChat + Streamdown + Shiki + use-stick-to-bottom. At (?tuned): throttled to 50 ms.
import { useChat } from '@ai-sdk/react'
import { code } from '@streamdown/code'
import { memo, useState } from 'react'
import { createRoot } from 'react-dom/client'
import { Streamdown } from 'streamdown'
import { StickToBottom } from 'use-stick-to-bottom'
import { ToolRow, tuned } from './shared.jsx'

const plugins = { code }
const Markdown = memo(({ text, live }) => (
  <Streamdown plugins={plugins} isAnimating={live}>
    {text}
  </Streamdown>
))
const Message = memo(({ message }) => (
  <div className={message.role}>
    {message.parts.map((part, i) => {
      if (part.type === 'text')
        return message.role === 'user' ? (
          part.text
        ) : (
          <Markdown key={i} text={part.text} live={part.state === 'streaming'} />
        )
      return (
        part.toolCallId && (
          <ToolRow key={i} name={part.type.slice(5)} state={part.state} input={part.input} output={part.output} />
        )
      )
    })}
  </div>
))

function Composer({ busy, send }) {
  const [text, setText] = useState('')
  const onKeyDown = (e) => {
    if (e.key !== 'Enter') return
    e.preventDefault()
    if (!text || busy) return
    void send({ text })
    setText('')
  }
  return <textarea aria-label="Message" value={text} onChange={(e) => setText(e.target.value)} onKeyDown={onKeyDown} />
}

function App() {
  const { messages, sendMessage, status } = useChat({ throttle: tuned ? 50 : undefined, onError: console.error }) // was experimental_throttle
  return (
    <div className="shell">
      <StickToBottom className="relative min-h-0 flex-1" initial="smooth" resize="smooth">
        <StickToBottom.Content className="column">
          {messages.map((m) => (
            <Message key={m.id} message={m} />
          ))}
        </StickToBottom.Content>
      </StickToBottom>
      <Composer busy={status === 'submitted' || status === 'streaming'} send={sendMessage} />
    </div>
  )
}
createRoot(document.querySelector('#root')).render(<App />)
