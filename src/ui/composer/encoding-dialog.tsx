import type { ReactElement } from 'react'
import type { DraftFile } from '../../chat/drafts'
import { Dialog } from '../dialog'
import { type Ambiguous, textFile } from './read-files'

const PREVIEW = 120

/** Starts at the line with the first character that is not ASCII, since the readings are alike before it. */
function previewOf(text: string): string {
  const at = Math.max(0, text.search(/[^\s -~]/))
  const from = Math.max(text.lastIndexOf('\n', at) + 1, at - PREVIEW / 4)
  return text.slice(from, from + PREVIEW).replace(/\s+/g, ' ')
}

type Props = { file: Ambiguous; onDone: (file?: DraftFile) => void }

export function EncodingDialog({ file: { name, readings }, onDone }: Props): ReactElement {
  return (
    <Dialog title={`Which is the text of ${name}?`} onClose={() => onDone()}>
      <p className="text-small text-soft">
        This file is not UTF-8, and does not name its encoding. Choose the one in which it reads correctly.
      </p>
      <ul className="panel more-below max-h-[50dvh] overflow-y-auto p-1.5">
        {readings.map(({ encoding, language, text }) => (
          <li key={encoding}>
            <button
              type="button"
              className="menu-item grid w-full grid-cols-1 gap-0 text-start hover:bg-shade"
              onClick={() => onDone(textFile(name, text))}
            >
              <bdi className="truncate">{previewOf(text)}</bdi>
              <span className="text-xs text-soft">
                {language} ({encoding})
              </span>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  )
}
