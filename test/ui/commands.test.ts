import { expect, test } from 'vitest'
import { offerOf } from '../../src/backends/docker-agent/offer'
import { completions, expandCommand } from '../../src/ui/composer/slash'

const commandsOf = (instruction) =>
  offerOf({ agents: [{ Name: 'root', model: '', commands: { go: instruction } }], models: {} }).commands

test.each([
  ['Review it.', '/go', 'Review it.'],
  ['Review it.', '/go briefly\nand well', 'Review it. briefly\nand well'],
  ['Move ${args[0]} to ${args[1]}.', '/go "a b" $&', 'Move a b to $&.'],
  ['Find ${args.join(" ")}!', '/go a  b', 'Find a  b!'],
  ['Review it.', '/usr/bin/go is missing', '/usr/bin/go is missing'],
])('the instruction %j makes %j into %j', (instruction, typed, sent) => {
  expect(expandCommand(typed, commandsOf(instruction))).toBe(sent)
})

test.each([
  'Greet ${env.USER}.',
  'Explain !shell(cmd="ls")',
  { description: '', instruction: 'Plan.', agent: 'planner' },
])('the command %j is refused, not sent half done', (instruction) =>
  expect(() => expandCommand('/go', commandsOf(instruction))).toThrow(/own terminal client/),
)

test.each([
  ['/', ['replan', 'planner', 'plan']],
  ['/PLAN', ['plan', 'planner', 'replan']],
  ['/plan ', []],
  ['plan', []],
])('%j completes to %j', (typed, names) => {
  expect(
    completions(
      typed,
      ['replan', 'planner', 'plan'].map((name) => ({ name })),
    ).map(({ name }) => name),
  ).toEqual(names)
})
