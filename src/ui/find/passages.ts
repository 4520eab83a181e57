import { judge } from '../../transcript/answer'
import { argumentText, outputText } from '../../transcript/call-text'
import { describeEnding } from '../../transcript/endings'
import { foldText } from '../../transcript/fold-text'
import { toArray } from '../../transcript/list'
import { type Exchange, rootOf, type Session, type Turn } from '../../transcript/model'
import { straysOf } from '../../transcript/view'
import { parser } from '../markdown/parse/parser'

/** A stretch of an exchange that find can land in. `call` is the order of the call whose detail holds it. */
export type Passage = {
  key: string
  part: 'prompt' | 'activity' | 'answer' | 'notice'
  label: string
  call?: number
  text: string
  folded: string
}

type Draft = Omit<Passage, 'text' | 'folded'>

const passage = (draft: Draft, text: string): Passage => ({ ...draft, text, folded: foldText(text) })

/** The text as the page shows it, so that a phrase is found across emphasis and a link's address is not found. */
function plainText(markdown: string): string {
  if (markdown === '') return ''
  return parser
    .parse(markdown, {})
    .map(
      ({ children, content }) =>
        children?.map((it) => (it.type.endsWith('break') ? '\n' : it.content)).join('') ?? content,
    )
    .filter(Boolean)
    .join('\n')
}

const ofTurns = new WeakMap<Turn, { reasoning: Passage; text: Passage; calls: Passage[] }>()

function* ofSession(exchange: Exchange, session: Session | undefined, answer?: Turn): Generator<Passage> {
  const part = 'activity'
  for (const step of session ? toArray(session.steps) : []) {
    const key = `${session?.id}:${step.index}`
    if (step.kind !== 'turn') {
      yield passage({ key, part, label: 'Activity' }, step.text)
      continue
    }
    const own = ofTurns.get(step) ?? {
      reasoning: passage({ key: `${key}:reasoning`, part, label: 'Reasoning' }, plainText(step.reasoning)),
      text: passage({ key, part, label: 'Activity' }, plainText(step.text)),
      calls: toArray(step.calls).map((call) =>
        passage(
          { key: `call:${call.order}`, part, label: call.name, call: call.order },
          [call.name, argumentText(call), outputText(call)].join('\n'),
        ),
      ),
    }
    ofTurns.set(step, own)
    yield own.reasoning
    if (step !== answer) yield own.text
    for (const [at, { children }] of toArray(step.calls).entries()) {
      yield own.calls[at] as Passage
      for (const id of children) yield* ofSession(exchange, exchange.sessions.get(id))
    }
  }
}

const ofExchanges = new WeakMap<Exchange, Passage[]>()

/** An exchange's passages, in the order of the page. */
export function passagesOf(exchange: Exchange): Passage[] {
  const known = ofExchanges.get(exchange)
  if (known) return known
  const verdict = judge(exchange)
  const answer = verdict.answer?.turn
  const notes = (kind: string): string[] => exchange.notes.flatMap((note) => (note.kind === kind ? note.text : []))
  const { title = '', detail = '' } = describeEnding(exchange, verdict) ?? {}
  const whole = (part: Passage['part'], label: string, texts: string[]): Passage =>
    passage({ key: part, part, label }, texts.join('\n'))
  const passages = [
    whole('prompt', 'Prompt', [
      ...(exchange.prompt?.files ?? []).map(({ name }) => name),
      exchange.prompt?.text ?? '',
      ...notes('steer'),
    ]),
    ...[rootOf(exchange), ...straysOf(exchange)].flatMap((session) => [...ofSession(exchange, session, answer)]),
    whole('answer', 'Answer', [(answer && ofTurns.get(answer)?.text.text) ?? '']),
    whole('notice', 'Notice', [...notes('notice'), title, detail]),
  ].filter(({ text }) => /\S/.test(text))
  ofExchanges.set(exchange, passages)
  return passages
}
