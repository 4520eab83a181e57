import { setFlagsFromString } from 'node:v8'

/** V8 prints a warning for a flag that it lacks, so each is set only on the versions of Node where it was tried. */
const OPTIMISE_LATE: Record<number, string | undefined> = {
  20: '--ticks-before-optimization=200 --max-bytecode-size-for-early-opt=0',
  22: '--invocation-count-for-turbofan=100000',
  24: '--invocation-count-for-turbofan=100000',
}

const nodeMajor = Number(process.versions.node.split('.')[0])

/**
 * Eight seconds after a start, V8 would collect the whole heap twice, to free a few megabytes. Loading the launcher's code
 * is what schedules that, so call this first. A heap that has grown is still shrunk once the process rests.
 */
export function skipStartUpCollections(): void {
  if (nodeMajor in OPTIMISE_LATE) setFlagsFromString('--no-memory-reducer-for-small-heaps')
}

/** Suits V8 to a process that runs all day and mostly rests. */
export function tuneV8(): void {
  // With much memory to spare, V8 lets garbage grow to several times the live heap.
  setFlagsFromString('--heap-growing-percent=30')
  // For an answer of ordinary length, the optimising compiler took about a quarter of the CPU time and saved none.
  const flag = OPTIMISE_LATE[nodeMajor]
  if (flag) setFlagsFromString(flag)
}
