import { ArrowLeft } from 'lucide-react'
import { type ReactElement, useEffect, useState } from 'react'
import { Link, Router, useLocation } from 'wouter'
import { memoryLocation } from 'wouter/memory-location'
import { ChatProvider } from '../../chat/chat'
import { App } from '../../ui/app'
import { Markdown } from '../../ui/markdown/markdown'
import { Notice } from '../../ui/notice'
import { openSandbox, type Sandbox } from './sandbox'
import type { HandsOn } from './stories'

function Played({ sandbox }: { sandbox: Sandbox }): ReactElement {
  const [, leave] = useLocation()
  const [{ hook, searchHook }] = useState(() => memoryLocation({ path: sandbox.path }))
  return (
    <Router
      hook={hook}
      searchHook={searchHook}
      aroundNav={(go, to, options) => (to === '/demo' ? leave(to) : go(to, options))}
    >
      <ChatProvider chat={sandbox.chat}>
        <App height="min-h-0 grow" />
      </ChatProvider>
    </Router>
  )
}

export function HandsOnPage({ story }: { story: HandsOn }): ReactElement {
  const [opened, setOpened] = useState<Sandbox | Error>()
  useEffect(() => {
    let left = false
    const opening = openSandbox(story)
    opening.then((sandbox) => left || setOpened(sandbox), setOpened)
    return () => {
      left = true
      opening.then(({ close }) => close()).catch(() => {})
    }
  }, [story])

  return (
    <div className="flex h-dvh flex-col">
      <aside
        aria-label={story.title}
        className="flex items-start gap-3 border-b border-line bg-wash px-3 py-2 text-small"
      >
        <Link href="/demo" className="button hover:bg-shade">
          <ArrowLeft />
          Stories
        </Link>
        <div className="min-w-0 self-center">
          <Markdown text={`**${story.title}.** ${story.notes}`} streaming={false} />
        </div>
      </aside>
      {opened instanceof Error ? (
        <Notice alert level="error" text={opened.message} />
      ) : (
        opened && <Played sandbox={opened} />
      )}
    </div>
  )
}
