import { screen, waitFor } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { readFile } from '../support/calls'
import { part, renderChat } from '../support/render-app'

vi.mock('../../src/ui/tools/action', async (original) => {
  const { Action } = await original()
  return {
    Action({ args }) {
      if (args.includes('cursed')) throw new Error('A fault in drawing')
      return <Action args={args} />
    },
  }
})

test('a fault in drawing one call shows it as plain text, and leaves the rest alone', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const { press } = await renderChat([{ calls: [readFile('cursed'), readFile('sound')] }, { text: 'Done.' }])
  await waitFor(() => expect(part('activity')).toHaveTextContent('Worked'))
  await press(/2 steps/)
  await press(/Read cursed/)
  await press(/Read sound/)
  expect(screen.getByRole('group', { name: 'read_file' })).toHaveTextContent('{"path":"cursed"} The text of cursed')
  expect(screen.getByRole('group', { name: 'Arguments' })).toHaveTextContent('pathsound')
  expect(part('answer')).toHaveTextContent('Done.')
})
