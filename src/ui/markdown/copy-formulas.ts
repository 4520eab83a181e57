/**
 * KaTeX draws a formula twice, for the eye and for screen readers, with each symbol in a box of its own. A copy would hold
 * all of that. So while the selection is read, each formula's source stands in for it.
 */
export function copyFormulasAsSource(event: ClipboardEvent): void {
  const selection = getSelection()
  if (event.defaultPrevented || !selection || selection.isCollapsed) return
  const range = selection.getRangeAt(0)
  const formulas = [...document.querySelectorAll<HTMLElement>('.md-formula')].filter((it) => range.intersectsNode(it))
  if (formulas.length === 0) return
  for (const formula of formulas) {
    if (formula.contains(range.startContainer)) range.setStartBefore(formula)
    if (formula.contains(range.endContainer)) range.setEndAfter(formula)
  }
  const restorers = formulas.map((formula) => {
    const drawn = [...formula.childNodes]
    formula.replaceChildren(formula.dataset.source ?? '')
    return () => formula.replaceChildren(...drawn)
  })
  event.clipboardData?.setData('text/plain', selection.toString())
  event.preventDefault()
  for (const restore of restorers) restore()
}
