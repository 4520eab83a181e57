import { memo, useEffect, useMemo, useRef } from 'react'
import { useChatView } from '../../chat/view'
import { judge } from '../../transcript/answer'
import { describeEnding, isBlocked } from '../../transcript/endings'
import { type Exchange } from '../../transcript/model'
import { previewOf, statusOf } from '../../transcript/view'
import { Activity } from '../activity/activity'
import { useChooseText, useChosenTurn } from '../activity/chosen-text'
import { AnswerFooter } from '../answer/answer-footer'
import { AnswerText } from '../answer/answer-text'
import { Preview } from '../answer/preview'
import { useEnvironment } from '../environment'
import { isCheck } from '../hooks/is-check'
import { lazyPart } from '../lazy-part'
import { Notice } from '../notice'
import { OutsideCalls } from '../views/outside-calls'
import { OwnPrompt } from './own-prompt'
import { Prompt } from './prompt'
import { Silence } from './silence'

const HookPrompt = lazyPart('The hook’s reason', async () => (await import('./hook-prompt')).HookPrompt)
const Sources = lazyPart('The sources', async () => (await import('../answer/sources')).Sources)
const DataParts = lazyPart('The data', async () => (await import('../answer/data-parts')).DataParts)
const ChangedFiles = lazyPart('The changed files', async () => (await import('../answer/changed-files')).ChangedFiles)

const RECONNECTING = 'The connection to the agent was lost. Its run goes on, and Upshot is trying to rejoin it.'

type Props = { id: string; exchange: Exchange; isLast: boolean }

/** Whatever can appear late comes below the answer, so that the answer stays where it is. */
export const ExchangeView = memo(function ExchangeView({ id, exchange, isLast }: Props) {
  const verdict = judge(exchange)
  const { answer, ending } = verdict
  const label = describeEnding(exchange, verdict)
  const { prompt, notes } = exchange
  const blocked = isBlocked(exchange)
  const checks = useMemo(() => exchange.hooks.filter(isCheck), [exchange.hooks])
  const foldKey = `${id}:${exchange.index}`
  const chooseText = useChooseText(foldKey)
  const { Retry, HookNotices, Changes } = useEnvironment()
  const chosen = useChosenTurn(foldKey, exchange)
  const chosenIndex = chosen?.index
  const shown = chosen ?? answer?.turn
  const preview = chosen ? undefined : previewOf(exchange, answer)
  const article = useRef<HTMLElement>(null)
  const lastChoice = useRef(chosenIndex)
  // The button that made or undid the choice has just unmounted, so the focus needs a new place.
  useEffect(() => {
    if (lastChoice.current === chosenIndex) return
    lastChoice.current = chosenIndex
    const find = (selector: string): HTMLElement | null | undefined => article.current?.querySelector(selector)
    ;(find('[data-undo-choice]') ?? find('[data-part=activity] > button'))?.focus()
  }, [chosenIndex])
  const { capabilities } = useChatView()
  const retries = isLast && capabilities.prompts && ending?.event === 'StopFailure'
  const edited = exchange.changes && <ChangedFiles foldKey={foldKey} calls={exchange.changes} />

  return (
    <article ref={article} data-exchange={exchange.index + 1} className="scroll-mt-6 space-y-3 pb-7">
      {prompt?.from === 'hook' ? (
        <HookPrompt text={prompt.text} />
      ) : (
        prompt && <OwnPrompt id={id} index={exchange.index} prompt={prompt} />
      )}
      {!prompt && <p className="text-end text-xs text-soft">The prompt of this exchange is not in the record.</p>}
      {notes.map(
        (note) =>
          note.kind === 'steer' && <Prompt key={note.index} text={note.text} readBy={note.readBy} from="steer" />,
      )}
      <Activity conversationId={id} shownIndex={shown?.index} foldKey={foldKey} exchange={exchange} answer={answer} />
      <OutsideCalls conversationId={id} exchange={exchange} />
      {preview && (
        <Preview key={`preview:${preview.index}`} foldKey={foldKey} label="Written earlier" text={preview.text} />
      )}
      {shown && <AnswerText key={shown.index} turn={shown} verdict={verdict} isBlocked={blocked} />}
      {chosen && (
        <Notice level="info" text="You chose this text from the activity. Hooks and the audit are not changed.">
          <button type="button" data-undo-choice className="text-button" onClick={() => chooseText()}>
            Undo
          </button>
        </Notice>
      )}
      {chosen && answer && <Preview foldKey={foldKey} label="The agent’s own answer" text={answer.turn.text} />}
      {(exchange.data || exchange.state !== undefined) && (
        <DataParts
          foldKey={foldKey}
          parts={exchange.data}
          state={exchange.state}
          hasEnded={!!ending}
          hasAnswer={!!shown}
        />
      )}
      {exchange.sources && <Sources sources={exchange.sources} />}
      {notes.map((note) => note.kind === 'notice' && <Notice key={note.index} level={note.level} text={note.text} />)}
      {label && (
        <Notice level={label.level} title={label.title} text={label.detail} raw={exchange.end?.raw}>
          {retries && prompt && (
            <Retry id={id} index={exchange.index} prompt={prompt} editOnly={ending?.reason === 'http_413'} />
          )}
        </Notice>
      )}
      {exchange.end &&
        (Changes ? (
          <Changes id={id} exchange={exchange.index + 1}>
            {edited}
          </Changes>
        ) : (
          edited
        ))}
      {statusOf(exchange) === 'working' &&
        (exchange.isReconnecting ? (
          <Notice alert level="warning" title="Reconnecting" text={RECONNECTING} />
        ) : (
          <Silence id={id} />
        ))}
      {HookNotices && exchange.hooks.length > 0 && <HookNotices hooks={exchange.hooks} isLast={isLast} />}
      {(answer || checks.length > 0) && (
        <AnswerFooter
          id={id}
          exchange={exchange.index + 1}
          text={shown && answer?.state !== 'draft' ? shown.text : ''}
          reason={
            answer?.ground === 'clean-end' && answer.turn.finish !== 'tool_calls' ? answer.turn.finish : undefined
          }
          spent={exchange.tally.spent}
          checks={checks}
        />
      )}
    </article>
  )
})
