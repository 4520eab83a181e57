import { useStore } from 'zustand'
import { useChatView } from '../../chat/view'

/** The index of the root's turn that the reader has chosen as this exchange's answer, if any. */
export function useChosenText(foldKey: string): number | undefined {
  return useStore(useChatView().chosenTexts, (all) => all[foldKey])
}

/** Calling the function returned with no index undoes the choice. */
export function useChooseText(foldKey: string): (index?: number) => void {
  const { chosenTexts } = useChatView()
  return (index) => chosenTexts.setState({ [foldKey]: index })
}
