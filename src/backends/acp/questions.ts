import * as v from 'valibot'
import type { Reply } from '../../transcript/events'

const Questions = v.array(
  v.object({
    question: v.string(),
    header: v.optional(v.string()),
    multiSelect: v.optional(v.boolean()),
    options: v.optional(v.array(v.object({ label: v.string(), description: v.optional(v.string()) })), []),
  }),
)

export type Form = { message: string; schema: object; answersIn(reply: Reply): Record<string, string> }

/** A form for questions with set choices, each with a box for an answer of the person's own. Answers go by position. */
export function formFor(given: unknown): Form | undefined {
  const { success, output: questions } = v.safeParse(Questions, given)
  if (!success || questions.length === 0) return undefined
  const only = questions.length === 1 ? questions[0] : undefined
  const fields = questions.flatMap(({ question, header, multiSelect, options }, index) => {
    const oneOf = options.map(({ label, description }) => ({ const: label, title: label, description }))
    const choice = multiSelect ? { type: 'array', items: { anyOf: oneOf } } : { type: 'string', oneOf }
    const title = only ? (header ?? 'Your answer') : question
    if (options.length === 0) return [[`other-${index}`, { type: 'string', title }]]
    return [
      [`choice-${index}`, { ...choice, title }],
      [`other-${index}`, { type: 'string', title: 'Another answer' }],
    ]
  })
  function answersIn(reply: Reply): Record<string, string> {
    const content = (reply.decision === 'approve' && reply.content) || {}
    const answers = (questions as unknown[]).map((_, index) =>
      [content[`choice-${index}`], content[`other-${index}`]].flat().filter(Boolean).join(', '),
    )
    return Object.fromEntries([...answers.entries()].filter(([, answer]) => answer))
  }
  const message = only?.question ?? 'Please answer these questions.'
  return { message, schema: { type: 'object', properties: Object.fromEntries(fields) }, answersIn }
}
