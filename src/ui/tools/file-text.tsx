import { memo } from 'react'
import { CodeBlock } from '../markdown/code-block'
import { growCode, NO_PIECES } from '../markdown/parse/pieces'
import { Overflow, SHOWN_CHARACTERS } from './overflow'
import './file-text.css'

export const FileText = memo(function FileText({ path, text }: { path: string; text: string }) {
  const pieces = growCode(NO_PIECES, `${text.slice(0, SHOWN_CHARACTERS).replace(/\n$/, '')}\n`)
  return (
    <div role="group" aria-label="Output" className="file-text text-prose text-ink">
      <CodeBlock block={{ kind: 'code', info: '', text: pieces, closed: true }} file={{ path, text }} />
      {text.length > SHOWN_CHARACTERS && <Overflow text={text} name={path.split(/[\\/]/).at(-1)} />}
    </div>
  )
})
