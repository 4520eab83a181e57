import { lstatSync, type Stats } from 'node:fs'
import { rawPath } from './git'

/** The folders above a path, the outermost first. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}

/** Looks at a project's files by their raw paths, and never follows a link. It caches folders, so use it briefly. */
export class ProjectFiles {
  private readonly root: string
  private readonly folders = new Map<string, Stats | undefined>()

  constructor(root: string) {
    this.root = root
  }

  private look(path: string): Stats | undefined {
    return lstatSync(rawPath(this.root, path), { throwIfNoEntry: false })
  }

  /** The file or link that stands where one of the path's folders should be. */
  obstacleAbove(path: string): string | undefined {
    return parentsOf(path).find((parent) => {
      if (!this.folders.has(parent)) this.folders.set(parent, this.look(parent))
      return this.folders.get(parent)?.isDirectory() === false
    })
  }

  /** Nothing if the project has nothing at this path. */
  stat(path: string): Stats | undefined {
    return this.obstacleAbove(path) === undefined ? this.look(path) : undefined
  }
}
