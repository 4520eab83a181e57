import { useStore } from 'zustand'
import { useChatView } from '../../chat/view'
import { judge } from '../../transcript/answer'
import { latestTurn } from '../../transcript/edit'
import { type Exchange, rootOf, type Turn } from '../../transcript/model'

/** The root's turn that the reader has chosen in place of this exchange's answer, if any. */
export function useChosenTurn(foldKey: string, exchange: Exchange): Turn | undefined {
  const chosen = useStore(useChatView().chosenTexts, (all) => all[foldKey])
  if (chosen === undefined || chosen === judge(exchange).answer?.turn.index) return undefined
  return latestTurn(rootOf(exchange), ({ index }) => index === chosen)
}

/** Calling the function returned with no index undoes the choice. */
export function useChooseText(foldKey: string): (index?: number) => void {
  const { chosenTexts } = useChatView()
  return (index) => chosenTexts.setState({ [foldKey]: index })
}
