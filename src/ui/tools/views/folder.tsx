import { File, Folder } from 'lucide-react'
import { ScrollBox } from '../../scroll-box'
import { SHOWN_CHARACTERS } from '../overflow'
import type { ToolView } from '../tool-view'

export const view: ToolView = {
  tools: ['list_directory'],
  input: () => ({ uses: [] }),
  output(text) {
    if (text.length > SHOWN_CHARACTERS) return undefined
    const entries = text
      .trim()
      .split('\n')
      .map((line) => /^(DIR|FILE) +(.+)$/.exec(line))
    if (!entries.every((entry) => entry !== null)) return undefined
    return (
      <ScrollBox label="Output" className="max-h-72 bg-side/60">
        <ul className="grid grid-cols-[repeat(auto-fill,minmax(11rem,1fr))] gap-x-4 gap-y-1 px-3 py-2">
          {entries.map(([, type, name], index) => (
            <li key={index} className="flex items-center gap-2">
              {type === 'DIR' ? <Folder /> : <File />}
              <span className="min-w-0 font-mono text-code text-ink wrap-anywhere">
                {type === 'DIR' ? `${name}/` : name}
              </span>
            </li>
          ))}
        </ul>
      </ScrollBox>
    )
  },
}
