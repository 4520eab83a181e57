import { create } from 'zustand'

/** By exchange, the index of the root's turn that the reader has put in the answer's place. It changes only this page. */
export const useChosenTexts = create<Record<string, number | undefined>>(() => ({}))

export function chooseText(foldKey: string, index?: number): void {
  useChosenTexts.setState({ [foldKey]: index })
}
