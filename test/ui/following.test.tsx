import { act, screen, waitFor, within } from '@testing-library/react'
import { afterEach, expect, test } from 'vitest'
import { following } from '../../src/demo/stories/following'
import { runCommand } from '../../src/ui/commands/registry'
import { usePreferences } from '../../src/ui/preferences'
import { readFile } from '../support/calls'
import { part, renderChat } from '../support/render-app'

const SLOW = { timeout: 30_000 }
const turnsOf = (id) => following.stories.find((story) => story.id === id).scenarios[0].turns
const ended = () => waitFor(() => expect(part('activity')).toHaveTextContent('Worked'), SLOW)
const expanded = () =>
  within(part('activity'))
    .getAllByRole('button', { name: /step|^Read/ })
    .map((it) => it.getAttribute('aria-expanded'))
const READ = [{ calls: [readFile('a')] }, { text: 'Done.' }]

afterEach(() => usePreferences.setState({ activity: 'folded' }))

test('the plan stays in view, with its progress and its current item', async () => {
  await renderChat(turnsOf('plan'))
  await ended()
  const plan = await screen.findByRole('region', { name: 'Plan' }, SLOW)
  expect(plan).toHaveTextContent('3 of 4 done')
  expect(plan).toHaveTextContent('Drop the old column')
})

test('changed files hold a child’s edit and not a failed one, each with its diff', async () => {
  const { user } = await renderChat(turnsOf('changed-files'))
  const files = within(await screen.findByRole('group', { name: 'Files edited by tools' }, SLOW)).getAllByRole('button')
  expect(files.map(({ title }) => title).sort()).toEqual(['docs/uploads.md', 'src/net/retry.ts', 'src/upload.ts'])
  await user.click(files[2])
  expect(screen.getByRole('group', { name: 'Changes to docs/uploads.md' })).toHaveTextContent(
    '+ An upload is tried three times.',
  )
})

test('usage shows the root’s context, and counts the child once', async () => {
  const { user } = await renderChat(turnsOf('usage'))
  await user.click(await screen.findByRole('button', { name: 'Usage: 86% of the context' }, SLOW))
  const rows = within(screen.getByRole('group', { name: 'By agent' })).getAllByRole('row')
  expect(rows.slice(1).map((row) => row.textContent)).toEqual([
    'root213k1.1k$0.44',
    'researcher88k1.9k$0.20',
    'Total301k3k$0.63',
  ])
})

test('the preference opens activity, and the commands outrank it', async () => {
  await renderChat(READ)
  await ended()
  const seen = [
    () => usePreferences.setState({ activity: 'details' }),
    () => usePreferences.setState({ activity: 'steps' }),
    () => runCommand('collapse'),
    () => runCommand('expand'),
    () => runCommand('expand'),
  ].map((change) => (act(change), expanded().join()))
  expect(seen).toEqual(['true,true', 'true,false', 'false', 'true,false', 'true,true'])
})
