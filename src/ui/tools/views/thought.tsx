import { LongMarkdown } from '../../long-markdown'
import { ScrollBox } from '../../scroll-box'
import type { ToolView } from '../tool-view'

export const view: ToolView = {
  tools: ['think', 'write_session_plan', 'write_plan'],
  input(args) {
    const key = 'thought' in args ? 'thought' : 'content'
    const text = args[key]
    if (typeof text !== 'string') return undefined
    const node = (
      <ScrollBox label={key === 'thought' ? 'Thought' : 'Written plan'} className="max-h-96 px-3 py-2 text-ink">
        <LongMarkdown text={text} streaming={false} />
      </ScrollBox>
    )
    return { uses: [key], node }
  },
  // The result only repeats the thought, along with every earlier one.
  output: () => null,
}
