import type { Question } from '../player/voice'

const YES_OR_NO = { type: 'object', properties: { approved: { type: 'boolean' } }, required: ['approved'] }

export function interruptFor(question: Question): object {
  const { id } = question
  const confirmation = (message: string): object => ({ id, reason: 'confirmation', message, responseSchema: YES_OR_NO })
  if (question.kind === 'limit') return confirmation(`The agent has used its ${question.iterations} iterations. Go on?`)
  const { id: toolCallId, name } = question.call
  if (question.kind === 'approval')
    return { id, reason: 'tool_call', message: `Run ${name}?`, toolCallId, responseSchema: YES_OR_NO }
  const { ask } = question
  if ('url' in ask) return confirmation(`${ask.message} ${ask.url}`)
  return { id, reason: 'input_required', message: ask.message, toolCallId, responseSchema: ask.schema }
}
