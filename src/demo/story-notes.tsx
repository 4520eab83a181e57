import type { ReactElement } from 'react'
import { PROTOCOLS } from '../backends/protocols'
import { MOCK_PROTOCOLS, type MockProtocol } from '../mock/create-mock'
import { limitOf } from '../mock/limits'
import { Markdown } from '../ui/markdown/markdown'
import { ScrollBox } from '../ui/scroll-box'
import { Select } from '../ui/select/select'
import type { Story } from './story'

type Props = { story: Story; protocol: MockProtocol; onProtocol: (protocol: MockProtocol) => void }

export function StoryNotes({ story, protocol, onProtocol }: Props): ReactElement {
  const limit = limitOf(story.about, protocol)
  return (
    <ScrollBox
      label="What to notice"
      className="max-h-[28dvh] shrink-0 border-b border-line px-4 py-2.5 text-small text-soft md:px-5"
    >
      <Select
        label="Protocol"
        value={protocol}
        onChange={(id) => onProtocol(id as MockProtocol)}
        options={MOCK_PROTOCOLS.map((id) => ({ id, name: PROTOCOLS[id] }))}
        className="field mb-1.5 w-auto text-small sm:float-end sm:ms-3"
      />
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
