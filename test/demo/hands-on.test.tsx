import { render, screen } from '@testing-library/react'
import { expect, test } from 'vitest'
import { HandsOnPage } from '../../src/demo/hands-on/hands-on-page'
import { HANDS_ON } from '../../src/demo/hands-on/stories'

const SHOWS = {
  'try-queue': ['region', 'Queue'],
  'try-approvals': ['button', 'Allow every tool'],
  'try-forks': ['button', 'Fork before this prompt'],
  'try-message': ['button', /test-run\.log/],
  'try-review': ['group', 'Changed files'],
  'try-project': ['button', 'Changes'],
  'try-attention': ['link', /Needs you/],
  'try-library': ['link', /bill-splitting/],
}

test.each(HANDS_ON)('$title opens on what it is about, and stores nothing', async (story) => {
  render(<HandsOnPage story={story} />)
  const [role, name] = SHOWS[story.id]
  expect(await screen.findByRole(role, { name })).toBeVisible()
  expect(sessionStorage).toHaveLength(0)
})
