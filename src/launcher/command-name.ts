/** Words that start a command without saying what it is for. */
const RUNNERS = /^(\w+=.*|-.*|env|node|python[\d.]*|(ba|z)?sh|pwsh|powershell|ruby|perl|npx|uvx?|run)$/

/** A command can hold a secret, so only its script's name is shown. */
export function commandName(command: string, fallback: string): string {
  const words = command.replace(/^cd .*?(&&|;)/, '').match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []
  const script = words
    .find((word) => !RUNNERS.test(word))
    ?.replace(/["']/g, '')
    .split(/[/\\]/)
    .at(-1)
  return script && /^[\p{L}\p{N}._-]{1,40}$/u.test(script)
    ? script
    : (words.find((word) => /^[a-z]+\d*$/.test(word)) ?? fallback)
}
