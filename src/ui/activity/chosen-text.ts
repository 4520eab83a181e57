import { create } from 'zustand'

/** By exchange, the index of the root's turn that the reader has chosen as the answer. It affects only what is shown. */
export const useChosenTexts = create<Record<string, number | undefined>>(() => ({}))

export function chooseText(foldKey: string, index?: number): void {
  useChosenTexts.setState({ [foldKey]: index })
}
