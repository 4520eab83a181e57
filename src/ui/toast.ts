import { create } from 'zustand'

/** A `brief` toast only confirms an action. Other toasts stay longer, and can be dismissed. */
export type Toast = { text: string; brief?: boolean; offersUndo?: boolean }

export const useToast = create<{ toast?: Toast }>(() => ({}))

export function showToast(toast?: Toast): void {
  useToast.setState({ toast })
}
