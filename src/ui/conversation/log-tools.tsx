import { type ReactElement, useEffect, useState } from 'react'
import { flushSync } from 'react-dom'
import { useChatView } from '../../chat/view'
import { useCommand } from '../commands/registry'
import { type FindRequest, useFindRequest } from '../find/find-request'
import { lazyPart } from '../lazy-part'
import type { Scroller } from '../scrolling/scroller'
import { useCopyAll } from './use-copy-all'
import { useExchangeLink } from './use-exchange-link'

const FindBar = lazyPart('Find', async () => (await import('../find/find-bar')).FindBar)
const Outline = lazyPart('The outline', async () => (await import('../outline/outline')).Outline)

/** Navigation within a conversation: find, the outline, and the previous and next exchange. */
export function LogTools({
  id,
  size,
  scroller,
  isPartial,
}: {
  id: string
  size: number
  scroller: Scroller
  isPartial: boolean
}): ReactElement {
  useCopyAll(id, scroller.box, isPartial)
  const [finding, setFinding] = useState<FindRequest>()
  const [outlining, setOutlining] = useState(false)
  const copyLink = useExchangeLink(id)
  const request = useFindRequest((state) => (state.request?.id === id ? state.request : undefined))
  const [taken, setTaken] = useState<FindRequest>()
  if (request && request !== taken) {
    setTaken(request)
    setFinding(request.text ? request : undefined)
  }
  useEffect(() => {
    if (!request) return
    scroller.show(Math.min(request.index ?? 0, size - 1))
    useFindRequest.setState({ request: undefined })
  }, [request, scroller, size])

  function goTo(index: number): void {
    flushSync(() => (index < size ? scroller.show(Math.max(0, index)) : scroller.follow()))
    scroller.slot(Math.max(0, Math.min(index, size - 1)))?.focus({ preventScroll: true })
  }

  useCommand('find', () => setFinding({ id, text: getSelection()?.toString().trim().slice(0, 200) }))
  useCommand('outline', () => setOutlining(true))
  useCommand('previous', () => goTo(scroller.place.index - Number(scroller.place.offset <= 0)))
  useCommand('next', () => goTo(scroller.place.index + 1))
  useCommand('link', useChatView().capabilities.prompts && (() => copyLink(scroller.current)))
  return (
    <>
      {finding && <FindBar request={finding} scroller={scroller} onClose={() => setFinding(undefined)} />}
      {outlining && <Outline id={id} current={scroller.current} onChoose={goTo} onClose={() => setOutlining(false)} />}
    </>
  )
}
