import fc from 'fast-check'
import { expect, test } from 'vitest'
import { payloadsOf, read } from '../support/outline'
import { stored } from '../support/wire'

const { user, implicit, says, calls, result } = stored

/** A session is some steps and then one or two closing turns. */
const { session } = fc.letrec((tie) => ({
  session: fc.record({
    steps: fc.array(
      fc.oneof({ maxDepth: 3 }, fc.constant({ tool: 'read' }), fc.constant({ tool: 'handoff' }), tie('delegation')),
      { maxLength: 3 },
    ),
    before: fc.constantFrom(undefined, 'content_filter', 'stop'),
  }),
  delegation: fc.record({
    tool: fc.constantFrom('transfer_task', 'run_skill', 'run_background_agent'),
    child: tie('session'),
    delay: fc.nat(6),
  }),
}))

/** Stores sessions as the server does: a child inline before its result, and a background child whenever it ends. */
function flatten(roots) {
  let ids = 0
  function entriesOf({ steps, before }, speaker, closing, background) {
    const entries = []
    for (const { tool, child, delay } of steps) {
      const id = `c${++ids}`
      const agent = tool === 'run_skill' ? speaker.agent : `agent${ids}`
      const detached = tool === 'run_background_agent'
      if (detached && !background) continue
      entries.push([calls(speaker.agent, [id, tool, { agent }])])
      const block = child
        ? [
            implicit(tool === 'run_skill' ? 'Use the skill.' : undefined),
            ...entriesOf(child, { agent }, `child ${id}`).flat(),
          ]
        : []
      if (detached) background.push({ block, after: entries.length + 1 + delay })
      entries.push([...(detached ? [] : block), result(id, `child ${id}`)])
      if (tool === 'handoff') speaker.agent = agent
    }
    return [...entries, ...(before ? [[says(speaker.agent, 'Nearly.', before)]] : []), [says(speaker.agent, closing)]]
  }
  const speaker = { agent: 'root' }
  return roots.flatMap((root, index) => {
    const background = []
    const groups = entriesOf(root, speaker, `root ${index}`, background)
    const due = (count) =>
      background.filter(({ after }) => Math.min(after, groups.length) === count).flatMap(({ block }) => block)
    return [user('Go.'), ...groups.flatMap((group, at) => [...group, ...due(at + 1)])]
  })
}

test("however a tree is flattened into history, each exchange's answer is its root's", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(session, { minLength: 1, maxLength: 3 }), async (roots) => {
      const { exchanges } = await read(JSON.stringify({ id: 'R', messages: flatten(roots) }))
      expect(payloadsOf(exchanges).map(({ response }) => response)).toEqual(roots.map((_, index) => `root ${index}`))
    }),
    { seed: 5, numRuns: 1000 },
  )
})
