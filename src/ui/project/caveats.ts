import type { ChangeSet } from '../../engine/api/project-contract'

/** The reasons why some of these changes may not be the agent's. */
export function caveatsOf({ files = [], isShared, hasGaps, hasHeadMoved }: ChangeSet): string[] {
  const unnamed = files.filter(({ isNamed }) => !isNamed).length
  const which = unnamed < files.length ? `${unnamed} of these files` : unnamed === 1 ? 'this file' : 'these files'
  return [
    isShared && 'Another conversation ran in this repository meanwhile, so some changes may be its work.',
    hasGaps && 'This includes what changed between exchanges, such as your own edits and reverts.',
    hasHeadMoved && 'There was a commit or a checkout meanwhile.',
    unnamed > 0 &&
      `No tool named ${which}. A command may have changed ${unnamed > 1 ? 'them' : 'it'}, or you may have.`,
  ].filter((text) => typeof text === 'string')
}
