import { ArrowDownToLine } from 'lucide-react'
import { memo, type ReactElement, useContext, useMemo } from 'react'
import type { List } from '../../transcript/list'
import { toArray } from '../../transcript/list'
import { type Call, hasText, type Note, type Session, type Step, type Turn } from '../../transcript/model'
import { AgentName } from '../agent-name'
import { IconButton } from '../icon-button'
import { Markdown } from '../markdown/markdown'
import { CallDetail } from '../tools/lazy-detail'
import { useFold } from '../use-fold'
import { CallView } from '../views/lazy-call-view'
import { useView } from '../views/views'
import { CallLine } from './call-line'
import { useChooseText } from './chosen-text'
import { callFoldKey, ScopeContext, SessionsContext, useCallStatus } from './scope'
import { useOpenByDefault } from './use-activity-fold'

function ChildWork({ call }: { call: Call }): ReactElement {
  const sessions = useContext(SessionsContext)
  const outer = useContext(ScopeContext)
  const live = outer.live && !call.result
  const scope = useMemo(() => ({ ...outer, live }), [outer, live])
  return (
    <ScopeContext.Provider value={scope}>
      {call.children.map((id) => {
        const child = sessions.get(id)
        return (
          <div key={id} role="group" aria-label={`Work of ${child?.agent}`} className="steps">
            {child && <Steps steps={child.steps} />}
          </div>
        )
      })}
    </ScopeContext.Provider>
  )
}

const CallRow = memo(function CallRow({ call }: { call: Call }) {
  const { conversationId, foldKey, live } = useContext(ScopeContext)
  // Until a call starts, its arguments may be half written.
  const isOpenByDefault = useOpenByDefault(foldKey, 'details') && (call.result ?? call.startedAt) !== undefined
  const view = useView(call.name)
  const render = view?.outsideFold ? undefined : view?.render
  const status = useCallStatus(call)
  const [open = isOpenByDefault || render !== undefined, setOpen] = useFold(callFoldKey(foldKey, call))
  return (
    <div data-call={call.order}>
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)} className="step-row">
        <CallLine call={call} />
      </button>
      {open && render && (
        <div className="ms-[23px] mt-0.5 mb-2">
          <CallView render={render} call={call} status={status} conversationId={conversationId} live={live} />
        </div>
      )}
      {open && !render && <CallDetail conversationId={conversationId} call={call} live={live} />}
      {call.children.length > 0 && <ChildWork call={call} />}
    </div>
  )
})

/** For the turn that is the answer, only the reasoning is shown here. */
const TurnRows = memo(function TurnRows({
  turn,
  isAnswer,
  isRoot,
}: {
  turn: Turn
  isAnswer: boolean
  isRoot?: boolean
}) {
  const { live, foldKey } = useContext(ScopeContext)
  const chooseText = useChooseText(foldKey)
  const streaming = live && turn.finish === undefined && turn.calls.size === 0
  return (
    <>
      {turn.reasoning && (
        <div role="note" aria-label="Reasoning" className="py-1 italic">
          <Markdown text={turn.reasoning} streaming={streaming && turn.text === ''} />
        </div>
      )}
      {!isAnswer && hasText(turn) && (
        <div className="group/text flex gap-1 text-ink/85">
          <div className="min-w-0 grow py-1">
            <Markdown text={turn.text} streaming={streaming} />
          </div>
          {/* The button has a column of its own, also during the run, so that it neither covers nor moves the text. */}
          {isRoot && (
            <div className="w-7 shrink-0 group-hover/text:opacity-100 focus-within:opacity-100 pointer-coarse:w-9 pointer-fine:opacity-0">
              {!live && (
                <IconButton label="Show as the answer" Icon={ArrowDownToLine} onClick={() => chooseText(turn.index)} />
              )}
            </div>
          )}
        </div>
      )}
      {toArray(turn.calls).map((call) => (
        <CallRow key={call.order} call={call} />
      ))}
    </>
  )
})

function NoteRow({ note }: { note: Note }): ReactElement {
  if (note.kind === 'compaction') {
    return (
      <div className="py-1">
        <p className="font-medium">Compacted the context{note.text ? ' into this summary:' : '.'}</p>
        <Markdown text={note.text} streaming={false} />
      </div>
    )
  }
  const colour = note.kind === 'notice' ? { info: '', warning: 'text-wait', error: 'text-bad' }[note.level] : ''
  return <p className={`py-1 wrap-anywhere ${colour}`}>{note.text}</p>
}

type Place = { answerIndex?: number; isRoot?: boolean }

const Chunk = memo(function Chunk({ steps, answerIndex, isRoot }: Place & { steps: readonly Step[] }) {
  return (
    <div>
      {steps.map((step) =>
        step.kind === 'turn' ? (
          <TurnRows key={step.index} turn={step} isAnswer={step.index === answerIndex} isRoot={isRoot} />
        ) : (
          <NoteRow key={step.index} note={step} />
        ),
      )}
    </div>
  )
})

export const Steps = memo(function Steps({ steps, answerIndex, isRoot }: Place & { steps: List<Step> }) {
  return steps.chunks.map((chunk) => {
    const first = chunk[0]?.index ?? 0
    const holdsAnswer = answerIndex !== undefined && answerIndex >= first && answerIndex < first + chunk.length
    return <Chunk key={first} steps={chunk} answerIndex={holdsAnswer ? answerIndex : undefined} isRoot={isRoot} />
  })
})

export function StrayChild({ session }: { session: Session }): ReactElement {
  return (
    <div role="group" aria-label={`Work of ${session.agent}`}>
      <p className="py-0.75">
        <AgentName name={session.agent} /> also worked on this
      </p>
      <div className="steps">
        <Steps steps={session.steps} />
      </div>
    </div>
  )
}
