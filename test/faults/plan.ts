import { readFile, shell, transfer } from '../support/calls'
import { createRandom } from '../support/random'

/** The hook blocks an exchange whose prompt holds this word, and sends `AGAIN`. */
export const STRICT = 'strictly'
export const AGAIN = 'Again.'

const BUSY_MS = 300

/** Everything that a round leaves to chance. No word occurs twice in it. */
export function planRound(seed) {
  const { below, chance, pick, several } = createRandom(seed)
  const texts = []
  function words(most) {
    const pieces = several(2, most, (at) => `t${texts.length}w${at} `)
    texts.push(pieces.join(''))
    return pieces
  }
  const call = () =>
    pick([
      () => readFile('a.txt'),
      () => shell('ls', { output: ['one\n', 'two\n'] }),
      () => transfer('coder', { text: words(15) }),
    ])()
  const script = (prompt) => ({
    id: prompt,
    prompt,
    turns: [...several(0, 2, () => ({ text: words(10), calls: several(1, 2, call) })), { text: words(40) }],
  })
  const chats = several(2, 4, (chat) => ({
    scenarios: several(1, 2, (at) => script(`Seed ${seed} chat ${chat} prompt ${at} ${chance(25) ? STRICT : 'now'}`)),
    decision: chance(80) ? 'approve' : 'reject',
  }))
  const again = { id: AGAIN, prompt: AGAIN, turns: [{ text: words(10) }] }
  return {
    chats,
    scenarios: [...chats.flatMap(({ scenarios }) => scenarios), again],
    texts,
    early: chance(20),
    feedCuts: several(1, 3, () => below(BUSY_MS)),
    backendCuts: chance(40) ? [below(BUSY_MS)] : [],
    kill: { at: below(BUSY_MS), times: chance(10) ? 2 : 1, hooks: chance(40) },
  }
}
