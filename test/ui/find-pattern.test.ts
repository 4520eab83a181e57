import { expect, test } from 'vitest'
import { foldText } from '../../src/transcript/fold-text'
import { patternOf } from '../../src/ui/find/matches'

test.each(['Résumé final', 'ガイド', '한글', 'Андрей', 'a.b (c)'])(
  '%s is found however either is composed',
  (words) => {
    for (const query of [words, words.normalize('NFD')])
      for (const text of [words, words.normalize('NFD')])
        expect(foldText(`See ${text}.`).match(patternOf(query))?.[0]).toHaveLength(text.length)
  },
)
