import { screen, waitFor } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { readFile } from '../support/calls'
import { part, renderChat } from '../support/render-app'

vi.mock('../../src/ui/tools/file-text', async (original) => {
  const { FileText } = await original()
  return {
    FileText(props) {
      if (props.path === 'cursed') throw new Error('A fault in drawing')
      return <FileText {...props} />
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
  expect(await screen.findByRole('group', { name: 'read_file' }, { timeout: 30_000 })).toHaveTextContent(
    '{"path":"cursed"} The text of cursed',
  )
  expect(screen.getByRole('group', { name: 'Output' })).toHaveTextContent('The text of sound')
  expect(part('answer')).toHaveTextContent('Done.')
})
