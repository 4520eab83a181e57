import { ChevronDown, ChevronRight, Pause } from 'lucide-react'
import { type ReactElement, useMemo, useRef } from 'react'
import { useChatView } from '../../chat/view'
import type { Answer } from '../../transcript/answer'
import { type Call, type Exchange, rootOf } from '../../transcript/model'
import { hasActivity, statusOf, straysOf, tailOf } from '../../transcript/view'
import { Spinner } from '../spinner'
import { callFoldKey, ScopeContext, SessionsContext } from './scope'
import { Steps, StrayChild } from './steps'
import { Summary } from './summary'
import { Tail } from './tail'
import { useActivityFold } from './use-activity-fold'

const TAIL_ROWS = 4
/** A longer draft is likely the answer. The tail is then hidden, so that nothing above the answer moves. */
const TAIL_UNTIL_CHARACTERS = 200

/** `shownIndex` is the root's turn that stands in the answer's place. The fold leaves its text out. */
type Props = { conversationId: string; foldKey: string; exchange: Exchange; answer?: Answer; shownIndex?: number }

export function Activity({ conversationId, foldKey, exchange, answer, shownIndex }: Props): ReactElement | null {
  const { folds } = useChatView()
  const { open, chosen, setOpen } = useActivityFold(foldKey)
  const toggle = useRef<HTMLButtonElement>(null)
  const status = statusOf(exchange)
  const live = status !== 'ended'
  const scope = useMemo(
    () => ({ conversationId, foldKey, live, asks: exchange.asks }),
    [conversationId, foldKey, live, exchange.asks],
  )
  const foldable = hasActivity(exchange, answer)
  // With nothing to fold, the line is only a placeholder until the answer starts.
  if (!foldable && (answer || !live)) return null

  const root = rootOf(exchange)
  const isWriting = (answer?.turn.text.length ?? 0) > TAIL_UNTIL_CHARACTERS
  const showsTail = live && !open && !chosen && !isWriting
  const Chevron = open ? ChevronDown : ChevronRight
  const icon = {
    working: <Spinner still={isWriting} />,
    waiting: <Pause className="scale-80 fill-wait stroke-0" />,
    ended: <Chevron />,
  }[status]

  function openAt(call: Call): void {
    folds.setState({ [foldKey]: true, [callFoldKey(foldKey, call)]: true })
    toggle.current?.focus({ preventScroll: true })
  }

  return (
    <div data-part="activity" className="text-small text-soft">
      <ScopeContext.Provider value={scope}>
        <button
          ref={toggle}
          type="button"
          disabled={!foldable}
          aria-expanded={foldable ? open : undefined}
          onClick={() => setOpen(!open)}
          className="step-row"
        >
          {icon}
          <Summary exchange={exchange} answer={answer} />
          {live && foldable && <Chevron />}
        </button>
        {showsTail && <Tail rows={tailOf(exchange, answer, TAIL_ROWS)} onOpen={openAt} />}
        {open && root && (
          <SessionsContext.Provider value={exchange.sessions}>
            <div className="steps">
              <Steps steps={root.steps} answerIndex={shownIndex} isRoot />
              {straysOf(exchange).map((session) => (
                <StrayChild key={session.id} session={session} />
              ))}
            </div>
          </SessionsContext.Provider>
        )}
      </ScopeContext.Provider>
    </div>
  )
}
