const NOTES_HZ = { done: [660, 880], waiting: [740, 740], failed: [440, 330] }
const NOTE_S = 0.16

export function chime(kind: keyof typeof NOTES_HZ): void {
  const audio = new AudioContext()
  for (const [index, frequency] of NOTES_HZ[kind].entries()) {
    const start = audio.currentTime + index * NOTE_S
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)]
    volume.gain.setValueAtTime(0.12, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_S)
    tone.connect(volume).connect(audio.destination)
    tone.start(start)
    tone.stop(start + 2 * NOTE_S)
  }
  setTimeout(() => void audio.close(), 1000)
}
