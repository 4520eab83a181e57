import { ArrowUpRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { useAgents, useBackend, useBackends, useHost } from '../../chat/lists'
import type { Sender } from '../composer/use-sender'
import { lazyPart } from '../lazy-part'
import { Notice } from '../notice'
import { TabOnlyNote } from '../tab-only-note'
import { useFocus } from '../use-focus'

const FoundAgents = lazyPart('The agents', async () => (await import('../project/found-agents')).FoundAgents)

export function Welcome({ sender, onConnect }: { sender: Sender; onConnect: () => void }): ReactElement {
  const { focusComposer } = useFocus()
  const backend = useBackend().data
  const agents = useAgents()
  const canConnect = useHost()?.canConnect !== false
  const found = useBackends().filter(({ isFound }) => isFound)
  const description = agents.data?.find(({ id }) => id === sender.agent)?.description

  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      {backend && (
        <div className="column my-auto grid grid-cols-1 gap-6 py-8">
          <div className="grid gap-2">
            <h2 className="text-2xl font-semibold tracking-tight">What should the agent do?</h2>
            <p className="text-prose text-soft">
              {backend.suggestions ? (
                <>
                  This agent is scripted: it runs nothing and knows only the prompts below. Try one
                  {canConnect && (
                    <>
                      , or{' '}
                      <button type="button" onClick={onConnect} className="text-accent underline underline-offset-2">
                        use your own agent
                      </button>
                    </>
                  )}
                  .
                </>
              ) : (
                description || 'Its work folds away into one line, and its answer stands apart.'
              )}
            </p>
          </div>
          {agents.error && agents.error.message !== sender.error && (
            <Notice alert level="error" title="Not connected" text={agents.error.message}>
              <button
                type="button"
                className="button"
                disabled={agents.isFetching}
                onClick={() => void agents.refetch()}
              >
                Try again
              </button>
              <button type="button" className="button" hidden={!canConnect || !backend.address} onClick={onConnect}>
                Change address or token
              </button>
            </Notice>
          )}
          <TabOnlyNote />
          {backend.suggestions && found.length > 0 && <FoundAgents agents={found} />}
          {backend.suggestions && (
            <ul className="panel divide-y divide-line">
              {backend.suggestions.map(({ title, prompt }) => (
                <li key={prompt}>
                  <button
                    type="button"
                    className="group flex w-full items-center gap-3 px-4 py-2.5 text-start -outline-offset-2 hover:bg-shade/60"
                    onClick={() => {
                      sender.send(prompt)
                      focusComposer()
                    }}
                  >
                    <span className="grow">
                      <span className="block font-medium">{title}</span>
                      <span className="block text-small text-soft">{prompt}</span>
                    </span>
                    <ArrowUpRight className="text-soft group-hover:text-accent" />
                  </button>
                </li>
              ))}
            </ul>
          )}
        </div>
      )}
    </div>
  )
}
