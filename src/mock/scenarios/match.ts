import type { Scenario } from '../scenario'

/** Picks the scenario for a prompt: of equal matches, one that suits the config in use. Never fails. */
export function scenarioFor(
  prompt: string,
  scenarios: readonly Scenario[],
  suits: (config: string | undefined) => boolean,
): Scenario {
  // Attached text files follow the person's words.
  const wanted = normalise(prompt.replace(/\n\n<file name=".*<\/file>$/s, ''))
  const matches = scenarios.filter((scenario) => normalise(scenario.prompt) === wanted)
  return matches.find(({ config }) => suits(config)) ?? matches[0] ?? unscripted(prompt, scenarios)
}

function normalise(prompt: string): string {
  return prompt
    .trim()
    .toLowerCase()
    .split(/\s+/)
    .join(' ')
    .replace(/[.?!]$/, '')
}

function unscripted(prompt: string, scenarios: readonly Scenario[]): Scenario {
  const known = [...new Set(scenarios.map((scenario) => `- ${scenario.prompt}`))]
  const paragraphs = [
    'I am a scripted agent with no model behind me, so I cannot answer that.',
    ...(known.length > 0 ? ['These are the prompts that I know:', known.join('\n')] : []),
    'To chat with a real agent, run `upshot http://127.0.0.1:8080` with its address, or choose **Connect** in the sidebar.',
  ]
  return { id: 'unscripted', prompt, turns: [{ text: paragraphs.join('\n\n') }] }
}
