import { describe } from 'vitest'
import { testTeamServer } from './suite'

describe('in a data folder', () => testTeamServer(() => ({})))
