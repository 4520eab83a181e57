import { judge } from '../../transcript/answer'
import { outputText } from '../../transcript/call-text'
import { describeEnding } from '../../transcript/endings'
import type { PlanEntry } from '../../transcript/events'
import { toArray } from '../../transcript/list'
import { type Exchange, rootOf, type Session, type Transcript, type Turn } from '../../transcript/model'
import { previewOf, straysOf } from '../../transcript/view'
import { parseArguments } from '../tools/arguments'

export type Scope = 'answers' | 'everything'

/** An export's content, before it is formatted. Every kind of block but `markdown` is plain text. */
export type Block =
  | { kind: 'prompt' | 'markdown' | 'note' | 'code'; text: string }
  | { kind: 'fold'; title: string; blocks: Block[] }
  | { kind: 'plan'; entries: readonly PlanEntry[] }

const OUTCOMES = { ok: 'done', error: 'failed', rejected: 'rejected', not_run: 'not run', unreported: 'no result' }

const block = (kind: 'prompt' | 'markdown' | 'note' | 'code', text = ''): Block[] =>
  /\S/.test(text) ? [{ kind, text }] : []
const fold = (title: string, blocks: Block[]): Block[] => (blocks.length > 0 ? [{ kind: 'fold', title, blocks }] : [])

function workOf(exchange: Exchange, session: Session | undefined, answer?: Turn): Block[] {
  return (session ? toArray(session.steps) : []).flatMap((step) => {
    if (step.kind === 'compaction') return fold('Compacted the context', block('markdown', step.text))
    if (step.kind !== 'turn') return block('note', step.text)
    const calls = toArray(step.calls).map((call): Block => {
      const args = parseArguments(call.args)
      const blocks = [
        ...block('code', args ? JSON.stringify(args, null, 2) : call.args),
        ...call.children.flatMap((id) => childOf(exchange, exchange.sessions.get(id))),
        ...block('code', outputText(call)),
      ]
      return {
        kind: 'fold',
        title: `${call.name}: ${call.result ? OUTCOMES[call.result.outcome] : 'unfinished'}`,
        blocks,
      }
    })
    return [
      ...fold('Reasoning', block('markdown', step.reasoning)),
      ...block('markdown', step === answer ? '' : step.text),
      ...calls,
    ]
  })
}

function childOf(exchange: Exchange, session: Session | undefined): Block[] {
  return fold(`Work of ${session?.agent}`, workOf(exchange, session))
}

function dataOf({ data = [], state }: Exchange): Block[] {
  const parts = [...data.filter(({ isTransient }) => !isTransient), { name: 'Shared state', value: state }]
  return parts.flatMap(({ name, value }) => fold(name, block('code', JSON.stringify(value, null, 2))))
}

/** The blocks of each exchange. An ending other than a plain answer keeps its label in either scope. */
export function documentOf(transcript: Transcript, scope: Scope): Block[][] {
  return toArray(transcript).map((exchange) => {
    const verdict = judge(exchange)
    const { prompt, notes, plan = [], sources = [] } = exchange
    const { answer } = verdict
    const label = describeEnding(exchange, verdict)
    const work =
      scope === 'answers'
        ? block('markdown', previewOf(exchange, answer)?.text)
        : fold('Activity', [
            ...workOf(exchange, rootOf(exchange), answer?.turn),
            ...straysOf(exchange).flatMap((session) => childOf(exchange, session)),
          ])
    return [
      ...block('note', prompt?.from === 'hook' ? 'Sent to the agent by a Stop hook:' : ''),
      ...block('prompt', prompt?.text),
      ...block('note', prompt?.files && `Attached: ${prompt.files.map(({ name }) => name).join(', ')}`),
      ...notes.flatMap(({ kind, text }) => block('prompt', kind === 'steer' ? text : '')),
      ...fold('Plan', scope === 'everything' && plan.length > 0 ? [{ kind: 'plan', entries: plan }] : []),
      ...work,
      ...block('markdown', answer?.turn.text),
      ...(scope === 'everything' || !answer ? dataOf(exchange) : []),
      ...sources.flatMap(({ title, url }) => block('note', `Source: ${title}${url ? ` (${url})` : ''}`)),
      ...notes.flatMap(({ kind, text }) => block('note', kind === 'notice' ? text : '')),
      ...block('note', label && `${label.title}. ${label.detail}`),
      ...block('note', exchange.end ? '' : 'The agent had not finished when this was exported.'),
    ]
  })
}
