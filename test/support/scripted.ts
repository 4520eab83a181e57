import { createMock } from '../../src/mock/create-mock'

/** A mock that plays these turns for each prompt, and answers any of `a` to `d` with its capital. */
export function scripted(turnsByPrompt = {}, protocol = 'docker-agent') {
  const letters = Object.fromEntries(['a', 'b', 'c', 'd'].map((letter) => [letter, [{ text: letter.toUpperCase() }]]))
  const scenarios = Object.entries({ ...letters, ...turnsByPrompt }).map(([prompt, turns]) => ({
    id: prompt,
    prompt,
    turns,
  }))
  return createMock(protocol, { scenarios, speed: Number.POSITIVE_INFINITY })
}
