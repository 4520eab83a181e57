import type { Exchange } from '../../transcript/model'

/** Display names by session id. Sessions of the same agent are numbered, so that each name is unique. */
export function sessionNames({ sessions, rootId }: Exchange): Map<string, string> {
  const uses = new Map<string, number>()
  return new Map(
    [...sessions.values()].map(({ id, agent }) => {
      const name = id === rootId && agent !== 'root' ? `${agent} (root)`.trim() : agent || 'unnamed'
      const use = (uses.get(name) ?? 0) + 1
      uses.set(name, use)
      return [id, use === 1 ? name : `${name} ${use}`]
    }),
  )
}
