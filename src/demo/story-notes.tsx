import type { ReactElement } from 'react'
import { PROTOCOLS } from '../backends/protocols'
import { MOCK_PROTOCOLS, type MockProtocol } from '../mock/create-mock'
import { limitOf } from '../mock/limits'
import { Markdown } from '../ui/markdown/markdown'
import { ScrollBox } from '../ui/scroll-box'
import type { Story } from './story'

type Props = { story: Story; protocol: MockProtocol; onProtocol: (protocol: MockProtocol) => void }

export function StoryNotes({ story, protocol, onProtocol }: Props): ReactElement {
  const limit = limitOf(story.about, protocol)
  return (
    <ScrollBox
      label="What to notice"
      className="max-h-[22dvh] shrink-0 border-b border-line px-4 py-2.5 text-small text-soft md:px-5"
    >
      <select
        aria-label="Protocol"
        value={protocol}
        onChange={({ target }) => onProtocol(target.value as MockProtocol)}
        className="field float-end ms-3 mb-1 w-auto text-small"
      >
        {MOCK_PROTOCOLS.map((value) => (
          <option key={value} value={value}>
            {PROTOCOLS[value]}
          </option>
        ))}
      </select>
      <div className="max-w-4xl">
        <p role="status" className="text-ink not-empty:mb-1.5">
          {limit && (
            <>
              <strong className="font-semibold">This protocol cannot show what the story is about.</strong> {limit}
            </>
          )}
        </p>
        <Markdown text={story.notes} streaming={false} />
      </div>
    </ScrollBox>
  )
}
