import { memo, type ReactElement, use, useMemo } from 'react'
import type { List } from '../../transcript/list'
import { type Call, hasText, type Note, type Session, type Step, type Turn } from '../../transcript/model'
import { AgentName } from '../agent-name'
import { chooseText } from '../answer/chosen-text'
import { lazyPart } from '../lazy-part'
import { Markdown } from '../markdown/markdown'
import { CallLine } from './call-line'
import { callFoldKey, ScopeContext, SessionsContext } from './scope'
import { useOpensUnasked } from './use-activity-fold'
import { useFold } from './use-fold'

const CallDetail = lazyPart('This step', async () => (await import('../tools/call-detail')).CallDetail)

function ChildWork({ call }: { call: Call }): ReactElement {
  const sessions = use(SessionsContext)
  const outer = use(ScopeContext)
  const live = outer.live && !call.result
  const scope = useMemo(() => ({ ...outer, live }), [outer, live])
  return (
    <ScopeContext value={scope}>
      {call.children.map((id) => {
        const child = sessions.get(id)
        return (
          <div key={id} role="group" aria-label={`Work of ${child?.agent}`} className="steps">
            {child && <Steps steps={child.steps} />}
          </div>
        )
      })}
    </ScopeContext>
  )
}

const CallRow = memo(function CallRow({ call }: { call: Call }) {
  const { foldKey, live } = use(ScopeContext)
  // Until a call starts, its arguments may be half written.
  const unasked = useOpensUnasked(foldKey, 'details') && (call.result ?? call.startedAt) !== undefined
  const [open = unasked, setOpen] = useFold(callFoldKey(foldKey, call))
  return (
    <div data-call={call.order}>
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)} className="step-row">
        <CallLine call={call} />
      </button>
      {open && <CallDetail call={call} live={live} />}
      {call.children.length > 0 && <ChildWork call={call} />}
    </div>
  )
})

/** The answer's turn is here for its reasoning alone. */
const TurnRows = memo(function TurnRows({
  turn,
  isAnswer,
  isRoot,
}: {
  turn: Turn
  isAnswer: boolean
  isRoot?: boolean
}) {
  const { live, foldKey } = use(ScopeContext)
  const streaming = live && turn.finish === undefined && turn.calls.length === 0
  return (
    <>
      {turn.reasoning && (
        <div role="note" aria-label="Reasoning" className="py-1 italic">
          <Markdown text={turn.reasoning} streaming={streaming && turn.text === ''} />
        </div>
      )}
      {!isAnswer && hasText(turn) && (
        <div className="group/text relative py-1 text-ink/85">
          <Markdown text={turn.text} streaming={streaming} />
          {isRoot && !live && (
            <button
              type="button"
              className="text-button pointer-fine:absolute pointer-fine:end-0 pointer-fine:top-0.5 pointer-fine:bg-page pointer-fine:px-1.5 pointer-fine:opacity-0 group-hover/text:opacity-100 focus-visible:opacity-100"
              onClick={() => chooseText(foldKey, turn.index)}
            >
              Show as the answer
            </button>
          )}
        </div>
      )}
      {turn.calls.map((call) => (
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
