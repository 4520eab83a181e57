import type { ReactElement } from 'react'
import { ScrollBox } from '../scroll-box'
import { AskHeading, type AskProps } from './ask-heading'

function webAddress(text = ''): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined
  return url && /^https?:$/.test(url.protocol) ? url : undefined
}

export function UrlAsk({ ask, onReply }: AskProps<'url'>): ReactElement {
  const url = webAddress(ask.url)
  return (
    <>
      <AskHeading agent={ask.agent}>{ask.url ? 'asks you to open a page' : 'asks you to sign in'}</AskHeading>
      <ScrollBox label="The request" className="panel grid max-h-[36dvh] gap-1.5 px-3 py-2 wrap-anywhere">
        <p dir="auto" className="whitespace-pre-wrap">
          {ask.message}
        </p>
        {ask.url && <p className="font-mono text-code text-soft">{url?.href ?? ask.url}</p>}
        {url && (
          <a
            href={url.href}
            target="_blank"
            rel="noopener noreferrer"
            className="justify-self-start font-medium text-accent underline underline-offset-2"
          >
            Open {url.host}
          </a>
        )}
        {ask.url && !url && (
          <p className="text-small text-wait">This is not a web address, so Upshot does not link to it.</p>
        )}
      </ScrollBox>
      {ask.declineOnly && (
        <p className="text-small text-wait">
          Upshot cannot complete this kind of sign-in. Decline to let the agent go on without it.
        </p>
      )}
      <div className="flex flex-wrap justify-end gap-2">
        {!ask.declineOnly && (
          <button type="button" className="button button-main me-auto" onClick={() => onReply({ decision: 'approve' })}>
            Continue
          </button>
        )}
        <button type="button" className="button" onClick={() => onReply({ decision: 'reject' })}>
          Decline
        </button>
      </div>
    </>
  )
}
