import 'katex/dist/katex.min.css'
import { memo, useLayoutEffect, useMemo, useRef } from 'react'
import { copyFormulasAsSource } from './copy-formulas'
import './formula.css'
import { typeset } from './typeset'

export type MathsProps = { tex: string; display: boolean; source: string }

export const Formula = memo(function Formula({ tex, display, source }: MathsProps) {
  const html = useMemo(() => typeset(tex, display, 'htmlAndMathml'), [tex, display])
  const element = useRef<HTMLSpanElement>(null)
  useLayoutEffect(() => {
    if (!element.current || html === undefined) return
    // The Content-Security-Policy refuses a style attribute in markup, and allows the same style set from script.
    element.current.innerHTML = html.replaceAll(' style="', ' data-style="')
    for (const styled of element.current.querySelectorAll<HTMLElement>('.katex-html [data-style]')) {
      styled.style.cssText = styled.dataset.style ?? ''
    }
  }, [html])
  // The browser keeps one listener for all formulas, and it acts only on a selection that holds one.
  useLayoutEffect(() => addEventListener('copy', copyFormulasAsSource), [])
  if (html === undefined) return <code title="This formula cannot be typeset">{source}</code>
  const scrolls = display && { role: 'group', 'aria-label': 'Formula', tabIndex: 0 }
  return (
    <span
      ref={element}
      dir="ltr"
      data-source={source}
      className={display ? 'md-formula md-display' : 'md-formula'}
      {...scrolls}
    />
  )
})
