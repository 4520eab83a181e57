// Writes the results of a full run into docs/agents.md, between its two marks.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { SCENARIO_GROUPS, scenariosOf } from './scenarios.mjs'

const PAGE = join(import.meta.dirname, '../../docs/agents.md')
const GENERATED = /(?<=<!-- results: start -->\n)[\s\S]*(?=<!-- results: end -->)/

function table(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)))
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`
  return [rows[0], widths.map((width) => '-'.repeat(width)), ...rows.slice(1)].map(line).join('\n')
}

/** The first package is the agent itself, unless `mainPackage` names another. Python's extras and conda's build string are left out. */
function versionOf({ packages, mainPackage }) {
  const pins = Object.entries(Object.values(packages)[0])
  const [name, version] = pins.find(([it]) => it === mainPackage) ?? pins[0]
  return `\`${name.replace(/\[.*/, '')}\` ${version.split('=')[0]}`
}

const commandOf = ({ acp, path = '' }) => (acp ? `upshot --acp "${acp}"` : `upshot http://localhost:PORT${path}`)

export function writeTables(unsorted, report) {
  const agents = unsorted.toSorted((a, b) => a.protocol.localeCompare(b.protocol) || a.title.localeCompare(b.title))
  const statuses = new Map(
    report.suites
      .flatMap((file) => file.suites ?? [])
      .flatMap(({ title, specs }) => specs.map((spec) => [`${title}/${spec.title}`, spec.tests[0].status])),
  )

  function cell(agent, name) {
    if (!scenariosOf(agent).some((scenario) => scenario.name === name)) return '-'
    const status = statuses.get(`${agent.name}/${name}`)
    if (status === 'expected') return agent.limits?.[name] ? 'Limit' : 'Yes'
    return status === 'unexpected' ? '**Fails**' : 'Not run'
  }
  const results = (scenarios, rows) =>
    table([
      ['Agent', 'Over', ...scenarios.map(({ title }) => title)],
      ...rows.map((agent) => [agent.title, agent.protocol, ...scenarios.map(({ name }) => cell(agent, name))]),
    ])
  const { basics, shapes, sessions } = SCENARIO_GROUPS
  const limits = agents.flatMap((agent) =>
    [...basics, ...shapes, ...sessions]
      .filter(({ name }) => agent.limits?.[name])
      .map(({ name, title }) => [agent.title, agent.protocol, title, agent.limits[name].why]),
  )

  const sections = [
    '## Versions and commands',
    table([
      ['Agent', 'Over', 'Version', 'Connect with'],
      ...agents.map((agent) => [agent.title, agent.protocol, versionOf(agent), `\`${commandOf(agent)}\``]),
    ]),
    '## What worked',
    results(basics, agents),
    '## With several agents',
    results(
      shapes,
      agents.filter((agent) => shapes.some(({ name }) => cell(agent, name) !== '-')),
    ),
    '## Sessions on the server',
    results(
      sessions,
      agents.filter((agent) => sessions.some(({ name }) => cell(agent, name) !== '-')),
    ),
    '## Limits',
    table([['Agent', 'Over', 'Scenario', 'What happens, and why'], ...limits]),
  ]
  const page = readFileSync(PAGE, 'utf8')
  if (!GENERATED.test(page)) throw new Error('docs/agents.md has lost its "results" marks. Restore them from git.')
  writeFileSync(
    PAGE,
    page.replace(GENERATED, () => `\n${sections.join('\n\n')}\n\n`),
  )
}
