import { useRouter } from 'wouter'
import { showToast } from '../toast'

/** Copies the address of the exchange at an index. */
export function useExchangeLink(id: string): (index: number) => void {
  const router = useRouter()
  return async (index) => {
    const { href } = new URL(router.hrefs(`/c/${id}?exchange=${index + 1}`, router), location.href)
    try {
      await navigator.clipboard.writeText(href)
      showToast({ text: `Copied the link to exchange ${index + 1}.`, brief: true })
    } catch {
      showToast({ text: `The browser refused to copy. The link is ${href}` })
    }
  }
}
