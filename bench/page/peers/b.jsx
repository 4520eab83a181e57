// B: assistant-ui with its defaults (no syntax highlighting, smooth text). Bt (?tuned): throttled to 50 ms, deferred parsing, no smoothing.
import { AssistantRuntimeProvider, ComposerPrimitive, MessagePrimitive, ThreadPrimitive } from '@assistant-ui/react'
import { useChatRuntime } from '@assistant-ui/react-ai-sdk'
import { MarkdownTextPrimitive, memoizeMarkdownComponents } from '@assistant-ui/react-markdown'
import { memo } from 'react'
import { createRoot } from 'react-dom/client'
import remarkGfm from 'remark-gfm'
import { ToolRow, tuned } from './shared.jsx'

const remarkPlugins = [remarkGfm]
const components = memoizeMarkdownComponents(
  Object.fromEntries(
    'h2 p ul ol li table tr th td pre code'.split(' ').map((Tag) => [Tag, (props) => <Tag {...props} />]),
  ),
)
const parts = {
  Text: memo(() => (
    <MarkdownTextPrimitive
      className="md"
      remarkPlugins={remarkPlugins}
      components={components}
      defer={tuned}
      smooth={!tuned}
    />
  )),
  tools: { Fallback: (p) => <ToolRow name={p.toolName} state={p.status.type} input={p.args} output={p.result} /> },
}
const User = () => (
  <MessagePrimitive.Root className="user">
    <MessagePrimitive.Parts />
  </MessagePrimitive.Root>
)
const Assistant = () => (
  <MessagePrimitive.Root className="assistant">
    <MessagePrimitive.Parts components={parts} />
  </MessagePrimitive.Root>
)
const renderMessage = ({ message }) => (message.role === 'user' ? <User /> : <Assistant />)

const Thread = memo(() => (
  <ThreadPrimitive.Root className="shell">
    <ThreadPrimitive.Viewport className="scroll">
      <div className="column">
        <ThreadPrimitive.Messages>{renderMessage}</ThreadPrimitive.Messages>
      </div>
    </ThreadPrimitive.Viewport>
    <ComposerPrimitive.Root className="flex">
      <ComposerPrimitive.Input aria-label="Message" />
    </ComposerPrimitive.Root>
  </ThreadPrimitive.Root>
))

function App() {
  const runtime = useChatRuntime({ throttle: tuned ? 50 : undefined, onError: console.error })
  return (
    <AssistantRuntimeProvider runtime={runtime}>
      <Thread />
    </AssistantRuntimeProvider>
  )
}
createRoot(document.querySelector('#root')).render(<App />)
