import { ArrowUp, Square } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useEffect, useState } from 'react'
import { useStore } from 'zustand'
import { useStop } from '../../chat/actions'
import { useChat, useLastExchange, useRunsInOtherTab } from '../../chat/chat'
import { draftOf, NEW_DRAFT, setDraft } from '../../chat/drafts'
import { isEnter } from '../enter-key'
import { Notice } from '../notice'

import { COMPOSER_ID, focusComposer } from './focus-composer'
import { SessionChoices } from './session-choices'
import type { Sender } from './use-sender'

export function Composer({ id, sender }: { id?: string; sender: Sender }): ReactElement {
  const { drafts } = useChat()
  const key = id ?? NEW_DRAFT
  const text = useStore(drafts, (state) => draftOf(state, key))
  const runningIndex = useLastExchange(id, (exchange) => (exchange.end ? undefined : exchange.index))
  const run = runningIndex === undefined ? undefined : `${key}:${runningIndex}`
  const [heldIn, setHeldIn] = useState<string>()
  const stop = useStop(key)
  const inOtherTab = useRunsInOtherTab(key)
  const error = sender.error ?? (run ? stop.error?.message : undefined)

  useEffect(() => {
    // On a phone the keyboard would cover a conversation that was opened to be read.
    if (key === NEW_DRAFT || matchMedia('(pointer: fine)').matches) document.getElementById(COMPOSER_ID)?.focus()
  }, [key])

  function halt(): void {
    if (id === undefined) sender.cancel()
    else stop.mutate()
  }

  function submit(): void {
    if (run) setHeldIn(run)
    else if (text.trim()) sender.send(text)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!isEnter(event)) return
    event.preventDefault()
    submit()
  }

  return (
    <div className="grid shrink-0 grid-cols-1 gap-2.5">
      {error && <Notice alert level="error" text={error} />}
      <div className="rounded-2xl border border-line bg-card shadow-[0_2px_12px_#0000000a] has-[textarea:focus]:border-soft/60">
        {/* The hidden copy gives the box its height, so typing never makes script measure the page. */}
        <div className="grid max-h-[30dvh] grid-cols-1 grid-rows-1 text-base *:col-start-1 *:row-start-1 *:px-3.5 *:pt-3 *:pb-1 sm:text-[0.9375rem]">
          <div
            aria-hidden
            className="invisible overflow-hidden whitespace-pre-wrap wrap-anywhere"
          >{`${text.slice(0, 3000)} `}</div>
          <textarea
            id={COMPOSER_ID}
            aria-label="Message"
            placeholder={run ? 'Write your next message' : 'Message the agent'}
            dir="auto"
            rows={1}
            value={text}
            onChange={(event) => setDraft(drafts, key, event.target.value)}
            onKeyDown={onKeyDown}
            className="resize-none outline-none"
          />
        </div>
        <div className="flex items-end gap-1 p-2.5 pt-1.5 text-small text-soft">
          <div className="flex min-h-8 min-w-0 grow flex-wrap items-center gap-x-1">
            <SessionChoices sender={sender} />
            <p role="status" className="min-w-0 px-1">
              {run && heldIn === run && text ? 'The agent is still working. Send this when it is done.' : ''}
            </p>
          </div>
          {run || sender.sending ? (
            <button
              key="stop"
              disabled={inOtherTab}
              type="button"
              className="button"
              onClick={(event) => {
                // The second half of a double click on Send lands here.
                if (event.detail < 2) halt()
                focusComposer()
              }}
            >
              <Square className="size-2.5 fill-current" />
              Stop
            </button>
          ) : (
            <button
              key="send"
              type="button"
              aria-label="Send"
              title="Send"
              disabled={!/\S/.test(text)}
              className="button button-main w-8 px-0 pointer-coarse:w-10"
              onClick={(event) => {
                if (event.detail < 2) submit()
                focusComposer()
              }}
            >
              <ArrowUp strokeWidth={2.5} />
            </button>
          )}
        </div>
      </div>
    </div>
  )
}
