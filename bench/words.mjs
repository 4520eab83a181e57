const VOCABULARY = 30_000
let seed = 1
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
const letter = () => 'etaoinshrdlucmfwypvbgk'[Math.floor(random() ** 1.5 * 22)]

/** Made-up words, the commonest first. */
export const WORDS = Array.from({ length: VOCABULARY }, () => Array.from({ length: 3 + random() * 7 }, letter).join(''))

/** Seeded text that follows Zipf's law, as real text does. */
export const words = (count) =>
  Array.from({ length: count }, () => WORDS[Math.floor(VOCABULARY ** random()) - 1]).join(' ')
