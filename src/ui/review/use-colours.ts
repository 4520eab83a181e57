import { useEffect, useState } from 'react'
import { createColouring } from '../markdown/highlight/colouring'
import { languageOf } from '../markdown/highlight/languages'
import type { ColouredLine } from '../markdown/highlight/messages'
import { push } from '../markdown/parse/sequence'
import '../markdown/code.css'

const MOST_COLOURED = 200_000

/** The colours of a whole file, by line. They are empty until the worker has answered, and for an unknown language. */
export function useColours(path: string, text: string): readonly ColouredLine[] {
  const [coloured, setColoured] = useState<{ text: string; lines: ColouredLine[] }>()
  useEffect(() => {
    const language = languageOf(path)
    if (!language || !text || text.length > MOST_COLOURED) return undefined
    const colouring = createColouring(language)
    colouring.follow(push([], `${text.replaceAll('\r\n', '\n')}\n`))
    const stop = colouring.watch(0, (lines) => setColoured({ text, lines }))
    return () => {
      stop()
      colouring.release()
    }
  }, [path, text])
  return coloured?.text === text ? coloured.lines : []
}
