import { FileDiff, GitBranch } from 'lucide-react'
import type { ReactElement } from 'react'
import { useProject } from '../../chat/project'
import { useLastExchange } from '../../chat/view'
import { useCommand } from '../commands/registry'
import type { Sender } from '../composer/use-sender'
import { lazyPart } from '../lazy-part'
import type { ReviewTarget } from './review-context'

const ReviewPanel = lazyPart('The review', async () => (await import('../review/review-panel')).ReviewPanel)

type Props = { id?: string; sender: Sender; target?: ReviewTarget; onReview: (target?: ReviewTarget) => void }

/** The header's branch and its way into the review, for an agent that works on this machine. */
export function ProjectTools({ id, sender, target, onReview }: Props): ReactElement {
  const endedAt = useLastExchange(id, ({ end }) => end?.at)
  const branch = useProject(sender.backend?.id ?? '', sender.cwd, endedAt)?.branch
  const canReview = id !== undefined && branch !== undefined
  useCommand('review', canReview && (() => onReview({})))
  return (
    <>
      {branch && (
        <p
          title={`Branch ${branch}`}
          className="flex max-w-[min(12rem,22cqw)] shrink-0 items-center gap-1 text-small text-soft"
        >
          <GitBranch />
          <span className="sr-only">Branch </span>
          <span className="truncate">{branch}</span>
        </p>
      )}
      {canReview && (
        <button
          type="button"
          title="Review all changes"
          className="header-button @max-md:hidden"
          onClick={() => onReview({})}
        >
          <FileDiff />
          <span className="@max-3xl:sr-only">Changes</span>
        </button>
      )}
      {id !== undefined && target && <ReviewPanel id={id} sender={sender} target={target} onClose={() => onReview()} />}
    </>
  )
}
