import type { FinishReason } from '../transcript/events'

/** These patterns match a finish reason in snake_case, such as `content_filter:_recitation`. */
const FAMILIES: readonly (readonly [RegExp, FinishReason])[] = [
  [
    /filter|safety|refus|recitation|blocklist|prohibited|guardrail|moderation|^(spii|sensitive|blocked|model_armor)$/,
    'refusal',
  ],
  [/length|max_?(output_|completion_)?tokens?|(token|context)_(limit|window)/, 'length'],
  [/^(tool|function)_(calls?|use)$/, 'tool_calls'],
  [/^(stop|stop_sequence|stop_word|eos|eos_token|eot|end|end_turn|complete|completed|finished|success)$/, 'stop'],
  [/^(other|unknown|null|none|(finish_reason_)?unspecified)$/, ''],
]

/** Normalises a provider's finish reason. An unknown reason is returned unchanged, and a meaningless one as ''. */
export function finishReasonOf(word: string): FinishReason {
  const plain = word
    .trim()
    .replace(/^\w*Reason\./, '')
    .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
    .toLowerCase()
    .replace(/[\s-]+/g, '_')
  return FAMILIES.find(([pattern]) => pattern.test(plain))?.[1] ?? word
}

/** Some agents report an answer that reached the output limit as an error: strands-cut, codex-cut, claude-cut-repeatedly. */
export function isOutputLimit(error: string): boolean {
  return /stopped generating due to max|incomplete response.*max_output_tokens|exceeded the \d+ output token max/i.test(
    error,
  )
}
